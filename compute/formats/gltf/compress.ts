import type { Document, Node, PlatformIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRMeshQuantization } from '@gltf-transform/extensions';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import { boundsOfPoints, sizeOf } from '../../geometry/bounds.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { add } from '../../geometry/vector.ts';
import { firstAtSamePosition } from '../../geometry/weld.ts';
import type { MaterialGroup } from './material-groups.ts';
import { UINT16_MAX, type VertexArrays } from './vertex-arrays.ts';

interface Draft {
  document: Document;
  node: Node;
  arrays: VertexArrays;
  groups: MaterialGroup[];
}

/** Rounds and reorders a draft's data so that it packs well, and has `io` pack it on writing. */
export async function compress(
  job: Job,
  io: PlatformIO,
  mesh: Mesh,
  { document, node, arrays, groups }: Draft,
): Promise<void> {
  await job.advance('Compressing', 0);
  await MeshoptEncoder.ready;
  io.registerExtensions([EXTMeshoptCompression, KHRMeshQuantization]).registerDependencies({
    'meshopt.encoder': MeshoptEncoder,
  });
  document
    .createExtension(EXTMeshoptCompression)
    .setRequired(true)
    .setEncoderOptions({ method: EXTMeshoptCompression.EncoderMethod.FILTER });
  document.createExtension(KHRMeshQuantization).setRequired(true);

  const bounds = boundsOfPoints(mesh.positions, mesh.indices);
  const step = Math.max(...sizeOf(bounds)) / UINT16_MAX;
  const cells = mesh.positions.map((value, at) =>
    Math.min(UINT16_MAX, Math.max(0, Math.round((value - bounds.min[at % 3]) / step))),
  );
  // Rounding that joined two positions would change how the surface hangs together.
  if (step > 0 && distinctCount(cells) === distinctCount(mesh.positions)) {
    arrays.POSITION = { values: new Uint16Array(cells), components: 3 };
    node.setTranslation(add(mesh.origin, bounds.min)).setScale([step, step, step]);
    job.warn(`compression rounds the coordinates by up to ${rounded(step / 2, 2)}`);
  }
  const uvs = arrays.TEXCOORD_0?.values;
  if (uvs?.every((value) => value >= 0 && value <= 1)) {
    const values = new Uint16Array(uvs.length).map((_, at) => Math.round(UINT16_MAX * uvs[at]));
    arrays.TEXCOORD_0 = { values, components: 2, isNormalized: true };
  }
  for (const [index, group] of groups.entries()) {
    await job.advance('Compressing', index / groups.length);
    const [places] = MeshoptEncoder.reorderMesh(group.indices, true, true);
    const before = group.vertices.slice();
    for (let at = 0; at < before.length; at++) group.vertices[places[at]] = before[at];
  }
}

function distinctCount(positions: Float32Array): number {
  return firstAtSamePosition(positions).reduce((count, first, vertex) => count + Number(first === vertex), 0);
}
