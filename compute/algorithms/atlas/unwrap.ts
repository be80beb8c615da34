import { BudgetError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { getBlob, putBlob } from '../../core/store.ts';
import { byteSize, grouped } from '../../core/wording.ts';
import { UV } from '../../geometry/attribute.ts';
import { boundsOfPoints, transformed, workingScale } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { areasOf } from '../../geometry/distance/surface-samples.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { sortByMortonCode, splitOfCodes } from '../../geometry/morton.ts';
import { sequence } from '../../geometry/records.ts';
import { withCornerAttributes } from '../../geometry/split-seams.ts';
import { VertexWelder } from '../../geometry/weld.ts';
import { inOrder, workersFor } from '../../parallel/tasks.ts';
import { centresOf } from '../spatial/bvh.ts';
import { type AtlasPiece, CUT_CHARTS, PACK_CHARTS } from './tasks.ts';

/** xatlas's time grows faster than its mesh, and it has one thread. */
const PIECE_TRIANGLES = 4096;
const WORKER_BYTES = 64 * MEGABYTE;
/** With fewer texels than this to a triangle, the gutters alone would fill the image. */
const LEAST_TEXELS_PER_TRIANGLE = 2;
/** The map of triangles, the images, and their copies while they are encoded. */
const BYTES_PER_TEXEL = 14;

/**
 * The mesh with new texture coordinates that lay it out, without overlap, in one square image of `size` texels a side.
 * Compact pieces are cut into charts on all cores and then packed together, both by xatlas. Time is linear.
 */
export async function unwrapMesh(job: Job, mesh: Mesh, size: number): Promise<Mesh> {
  const triangleCount = mesh.indices.length / 3;
  const tooSmall = new InputError(
    `a texture of ${size} pixels is too small for ${grouped(triangleCount)} triangles; raise ${mention('textureSize')}, or decimate the mesh`,
  );
  if (size * size < LEAST_TEXELS_PER_TRIANGLE * triangleCount) throw tooSmall;
  checkRoom(job, size);
  const surface = { positions: transformed(mesh.positions, workingScale(mesh.bounds)), indices: mesh.indices };
  if (!areasOf(surface).some((area) => area > 0)) throw new InputError('the mesh has no area to put a texture on');

  const { order, runs } = compactRuns(surface);
  async function* pieces(): AsyncGenerator<AtlasPiece> {
    for (const run of runs) yield await storePiece(job, surface, run);
  }
  const flats: AtlasPiece[] = [];
  await job.advance('Unwrapping', 0);
  for await (const flat of inOrder(job, CUT_CHARTS, pieces(), workersFor(job, WORKER_BYTES)))
    await job.advance('Unwrapping', flats.push(flat) / runs.length);

  await job.advance('Packing charts', 0);
  const values = new Float32Array(3 * mesh.indices.length);
  for await (const packed of inOrder(job, PACK_CHARTS, [{ pieces: flats, size }], 1)) {
    if (!packed) throw tooSmall;
    const uvs = await getBlob(job.store, packed, Float32Array);
    await job.store.remove(packed.blob);
    for (let place = 0; place < mesh.indices.length; place++) {
      const corner = 3 * order[(place / 3) | 0] + (place % 3);
      values[3 * corner] = uvs[2 * place];
      values[3 * corner + 1] = uvs[2 * place + 1];
    }
  }
  return withCornerAttributes(mesh, [{ name: UV, components: 2, values, corners: sequence(mesh.indices.length) }]);
}

function checkRoom({ memoryBudget }: Job, size: number): void {
  const bytes = BYTES_PER_TEXEL * size * size;
  if (bytes <= memoryBudget) return;
  throw new BudgetError(
    `a texture of ${size} pixels needs ${byteSize(bytes)} of memory and the budget is ${byteSize(memoryBudget)}; use a budget of ${Math.ceil(bytes / MEGABYTE)} MB`,
  );
}

/** The triangles in Morton order, in runs that each fill a box. */
function compactRuns(surface: Surface): { order: Uint32Array; runs: Uint32Array[] } {
  const order = sequence(surface.indices.length / 3);
  const centres = centresOf(surface);
  const codes = sortByMortonCode(centres, order, boundsOfPoints(centres));
  const runsIn = (first: number, end: number): Uint32Array[] => {
    if (end - first <= PIECE_TRIANGLES) return [order.subarray(first, end)];
    const middle = codes[first] === codes[end - 1] ? (first + end) >>> 1 : splitOfCodes(codes, first, end);
    return [...runsIn(first, middle), ...runsIn(middle, end)];
  };
  return { order, runs: runsIn(0, order.length) };
}

/** It is welded, so that the mesh's old seams cut no chart. */
async function storePiece(
  { store }: Job,
  { positions, indices }: Surface,
  triangles: Uint32Array,
): Promise<AtlasPiece> {
  const welder = new VertexWelder(triangles.length);
  const welded = new Uint32Array(3 * triangles.length).map((_, place) => {
    const at = 3 * indices[3 * triangles[(place / 3) | 0] + (place % 3)];
    return welder.indexOf(positions[at], positions[at + 1], positions[at + 2]);
  });
  return { vertices: await putBlob(store, Float32Array.from(welder.points)), indices: await putBlob(store, welded) };
}

/** The side of an atlas that has about as many texels as `detail`, within the usual sizes and the budget. */
export function atlasSizeFor({ memoryBudget }: Job, detail: number): number {
  const wanted = Math.min(4096, Math.max(1024, 2 ** Math.ceil(Math.log2(detail) / 2)));
  return Math.min(wanted, 2 ** Math.floor(Math.log2(memoryBudget / BYTES_PER_TEXEL) / 2));
}
