// What the suites that scan known surfaces share.
import { writeFileSync } from 'node:fs';
import { getBlob } from '../../compute/core/store.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { loadCoordinates, type MeshData } from '../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { withJob } from '../../scripts/inputs.ts';

/** As a fraction of the part's diagonal. */
export const SCAN_NOISE = 0.001;

export function writePoints(path: string, points: Float64Array): string {
  const properties = [...'xyz'].map((axis) => `property double ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points.length / 3}\n${properties}end_header\n`;
  writeFileSync(path, Buffer.concat([Buffer.from(header), Buffer.from(points.buffer)]));
  return path;
}

export function meshIn(path: string): Promise<RawMesh> {
  return withJob(async (job) => {
    const mesh = (await readModel(job, nodeFiles, path)).data as MeshData;
    return {
      points: await loadCoordinates(job.store, mesh),
      indices: await getBlob(job.store, mesh.indices, Uint32Array),
    };
  });
}
