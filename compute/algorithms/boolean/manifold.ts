import createModule, { type Manifold, type ManifoldToplevel } from 'manifold-3d';
import wasmUrl from 'manifold-3d/manifold.wasm?url&inline';
import { BudgetError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { byteSize, grouped } from '../../core/wording.ts';
import { sequence } from '../../geometry/records.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { startEmscripten } from '../../parallel/wasm.ts';
import type { Operation } from '../morphology/combine-bricks.ts';
import { boundsOfSolid, newSolid, type Polyhedron } from './solid.ts';

/** The library's peak, as measured. */
export const BYTES_PER_TRIANGLE = 500;
/** WebAssembly addresses 4 GB. */
const MAX_TRIANGLES = 7_000_000;

/** The library's least relative precision. It takes zero to mean float32's. */
const FINEST = 1e-12;

/** Refuses more triangles than the library can take within the budget. */
export function checkTriangleRoom(job: Job, triangles: number): void {
  const bytes = BYTES_PER_TRIANGLE * triangles;
  if (triangles > MAX_TRIANGLES)
    throw new InputError(
      `this needs exact work on ${grouped(triangles)} triangles, and the limit is ${grouped(MAX_TRIANGLES)}`,
    );
  if (bytes > job.memoryBudget) {
    throw new BudgetError(
      `this needs ${byteSize(bytes)} of memory and the budget is ${byteSize(job.memoryBudget)}; use a budget of ${Math.ceil(bytes / MEGABYTE)} MB`,
    );
  }
}

/** An instance for each piece of work: its memory never shrinks, and all of it goes with the instance. */
async function start(job: Job, triangles: number): Promise<ManifoldToplevel> {
  checkTriangleRoom(job, triangles);
  const library = await startEmscripten(createModule, wasmUrl);
  library.setup();
  return library;
}

function manifoldOf(library: ManifoldToplevel, { points, indices }: Polyhedron, faceID?: Uint32Array): Manifold {
  return new library.Manifold(new library.Mesh64({ numProp: 3, vertProperties: points, triVerts: indices, faceID }));
}

/**
 * One Boolean by the Manifold library. It keeps every edge between two source triangles, and collapses slivers that
 * are narrower than `tolerance`.
 */
export async function manifoldBoolean(
  job: Job,
  one: Polyhedron,
  other: Polyhedron,
  operation: Operation,
  tolerance: number,
): Promise<Polyhedron> {
  const [first, second] = [one.faces.length, other.faces.length];
  const library = await start(job, first + second);
  const largest = Math.max(
    ...[one, other].map(boundsOfSolid).flatMap(({ min, max }) => [...min, ...max].map(Math.abs)),
  );
  const operands = [manifoldOf(library, one, sequence(first)), manifoldOf(library, other, sequence(second, first))].map(
    (operand) => operand.withPrecision(Math.max(FINEST, tolerance / largest)),
  );
  await job.advance('Combining', 0.5);
  const method = operation === 'union' ? 'add' : operation;
  const { vertProperties, triVerts, faceID } = operands[0][method](operands[1]).getMesh64();
  const faces = faceID.map((face) => (face < first ? one.faces[face] : other.faces[face - first]));
  return { points: vertProperties, indices: triVerts, faces };
}

/** The same shape in fewer triangles, to within about `tolerance`. */
export async function simplified(job: Job, solid: Polyhedron, tolerance: number): Promise<Polyhedron> {
  const library = await start(job, solid.faces.length);
  const { vertProperties, triVerts } = manifoldOf(library, solid).simplify(tolerance).getMesh64();
  return newSolid(vertProperties, triVerts);
}

export async function convexHull(job: Job, points: Vec3[]): Promise<Polyhedron> {
  const library = await start(job, 2 * points.length);
  const { vertProperties, triVerts } = library.Manifold.hull(points).getMesh64();
  return newSolid(vertProperties, triVerts);
}
