import { join } from 'node:path';
import { MeshoptSimplifier } from 'meshoptimizer';
import { readModel } from '../../../compute/formats/read-model.ts';
import { compactMesh, loadMeshShape, type MeshData, storeMesh } from '../../../compute/geometry/mesh.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import type { Entry, Rival } from '../comparison/contest.ts';
import { inChild } from '../suite.ts';
import { runMeshlab } from './meshlab.ts';
import open3dSource from './open3d_decimate.py?raw';
import { runPythonPeer } from './python.ts';

/** It has no files of its own, so it is given our reader and writer. */
export function decimateWithMeshoptimizer(
  path: string,
  output: string,
  triangles: number,
  movesVertices: boolean,
): Promise<Pick<Entry, 'computeMs' | 'peakMb'>> {
  return withJob(async (job) => {
    await MeshoptSimplifier.ready;
    const shape = await loadMeshShape(job.store, (await readModel(job, nodeFiles, path)).data as MeshData);
    const { indices, positions } = shape;
    const start = performance.now();
    const kept = movesVertices
      ? indices.subarray(
          0,
          MeshoptSimplifier.simplifyWithUpdate(
            indices,
            positions,
            3,
            new Float32Array(0),
            0,
            [],
            null,
            3 * triangles,
            1,
          )[0],
        )
      : MeshoptSimplifier.simplify(indices, positions, 3, 3 * triangles, 1)[0];
    const computeMs = performance.now() - start;
    await writeFile(job, await storeMesh(job.store, compactMesh({ ...shape, indices: kept })), output);
    return { computeMs, peakMb: peakMemoryMb() };
  });
}

const MESHLAB_DEFAULTS = {
  TargetPerc: ['Float', 0],
  QualityThr: ['Float', 0.3],
  PreserveBoundary: ['Bool', false],
  BoundaryWeight: ['Float', 1],
  PreserveNormal: ['Bool', false],
  PreserveTopology: ['Bool', false],
  OptimalPlacement: ['Bool', true],
  PlanarQuadric: ['Bool', false],
  PlanarWeight: ['Float', 0.001],
  QualityWeight: ['Bool', false],
  AutoClean: ['Bool', true],
  Selected: ['Bool', false],
};

export function peerDecimators(folder: string, path: string, triangles: number): Rival[] {
  const meshoptimizer = (call: string): Entry => {
    const [output, start] = [join(folder, `${call}.ply`), performance.now()];
    const run = inChild(decimateWithMeshoptimizer, path, output, triangles, call !== 'simplify') as Entry;
    return {
      ...run,
      who: `meshoptimizer \`${call}\``,
      wholeMs: performance.now() - start,
      isPeer: true,
      output,
      facts: {},
    };
  };
  const open3d = (): Entry | undefined => {
    const output = join(folder, 'open3d.ply');
    const entry = runPythonPeer('Open3D', open3dSource, [path, output, triangles]);
    return entry && { ...entry, output };
  };
  return [
    () => meshoptimizer('simplify'),
    () => meshoptimizer('simplifyWithUpdate'),
    open3d,
    () =>
      runMeshlab(folder, path, {
        'Simplification: Quadric Edge Collapse Decimation': { TargetFaceNum: ['Int', triangles], ...MESHLAB_DEFAULTS },
      }),
  ];
}
