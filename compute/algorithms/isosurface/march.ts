import type { Job } from '../../core/job.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { COUNT_CUBES, type CubeArrays, MESH_CUBES } from './cubes.loop.ts';

/** A thread numbers one more layer than it meshes, so its ranges are several. */
const LAYERS_PER_RANGE = 16;

/** The size of a grid's surface, known before memory is taken for it. */
export interface SurfacePlan extends Pick<CubeArrays, 'bricks' | 'vertices' | 'triangles'> {
  vertexCount: number;
  triangleCount: number;
}

export async function planSurface(job: Job, bits: BitGrid): Promise<SurfacePlan> {
  const layers = bits.dims[2] + 1;
  const [vertices, triangles] = [sharedArray(Float64Array, layers + 1), sharedArray(Float64Array, layers + 1)];
  const arrays = { bricks: bits.toShared(), vertices, triangles };
  await parallelFor(job, COUNT_CUBES, layers, arrays, { stage: 'Counting faces', grain: LAYERS_PER_RANGE });
  for (let z = 0; z < layers; z++) {
    vertices[z + 1] += vertices[z];
    triangles[z + 1] += triangles[z];
  }
  return { ...arrays, vertexCount: vertices[layers], triangleCount: triangles[layers] };
}

/**
 * Marching cubes (Lorensen and Cline), counted first and then written in place on every core, as flying edges does
 * (Schroeder and others). The surface is a closed manifold with a vertex in the middle of each face between a set voxel
 * and an unset one, in grid coordinates; a caller with values moves it along its edge. Time is linear in the bricks that
 * the surface passes through.
 */
export async function march(job: Job, plan: SurfacePlan): Promise<Pick<CubeArrays, 'anchors' | 'indices' | 'cases'>> {
  const anchors = sharedArray(Float32Array, 3 * plan.vertexCount);
  const indices = sharedArray(Uint32Array, 3 * plan.triangleCount);
  const cases = sharedArray(Uint8Array, plan.triangleCount);
  const options = { stage: 'Meshing', grain: LAYERS_PER_RANGE };
  await parallelFor(job, MESH_CUBES, plan.bricks.dims[2] + 1, { ...plan, anchors, indices, cases }, options);
  return { anchors, indices, cases };
}

/** Calls `visit` with the set voxel of each vertex's face, and the step from there to the unset one. */
export function forEachFace(
  bits: BitGrid,
  middles: Float32Array,
  visit: (vertex: number, x: number, y: number, z: number, stepX: number, stepY: number, stepZ: number) => void,
): void {
  for (let at = 0; at < middles.length; at += 3) {
    const x = Math.floor(middles[at]);
    const y = Math.floor(middles[at + 1]);
    const z = Math.floor(middles[at + 2]);
    const onX = Number(x === middles[at]);
    const onY = Number(y === middles[at + 1]);
    const onZ = Number(z === middles[at + 2]);
    if (bits.isSet(x, y, z)) visit(at / 3, x, y, z, 0 - onX, 0 - onY, 0 - onZ);
    else visit(at / 3, x - onX, y - onY, z - onZ, onX, onY, onZ);
  }
}
