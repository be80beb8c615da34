import type { Job } from '../../../core/job.ts';
import { asNumbers, isFloat } from '../../../core/scalars.ts';
import { TripleList } from '../../../core/triple-list.ts';
import { elementBytes } from '../../../geometry/attribute.ts';
import type { Mesh } from '../../../geometry/mesh.ts';
import { sequence } from '../../../geometry/records.ts';
import { gather } from '../../../geometry/reorder.ts';
import { inBatches } from '../../../geometry/topology/batches.ts';
import { Neighbours } from '../../../geometry/topology/neighbours.ts';
import { type Connectivity, NONE, twinOf } from '../../../geometry/topology/surface.ts';
import {
  areaOf,
  nextCorner,
  previousCorner,
  triangleOf,
  withoutTriangles,
} from '../../../geometry/topology/triangles.ts';
import { length, subtract, vectorAt } from '../../../geometry/vector.ts';
import type { CleanStep } from '../clean-step.ts';

/**
 * One round against triangles whose three points lie in a line. Simply dropping one would open a crack, so the
 * triangle across its long side is cut in two at its middle point, and one half takes its place.
 */
export async function removeFlatFaces(job: Job, surface: Connectivity): Promise<CleanStep> {
  const { mesh, points, nextOnEdge } = surface;
  const isFlat = new Uint8Array(points.length / 3);
  await inBatches(job, 'Finding degenerate faces', isFlat.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) isFlat[triangle] = Number(areaOf(mesh, triangle) === 0);
  });
  if (!isFlat.includes(1)) return { mesh, count: 0 };

  const neighbours = new Neighbours(surface);
  const indices = mesh.indices.slice();
  const triangleMaterials = mesh.triangleMaterials?.slice();
  const isDropped = new Uint8Array(isFlat.length);
  // `surface` is out of date round these points.
  const isTouched = new Uint8Array(surface.pointOfVertex.length);
  const seamVertices = new TripleList(Uint32Array);
  let count = 0;

  const remove = (triangle: number): void => {
    const long = longestSide(mesh, triangle);
    const middle = previousCorner(long);
    if (isTouched[points[middle]]) return;
    const isLoose = (side: number): boolean => nextOnEdge[side] === side;
    if (isLoose(long) || (isLoose(middle) && isLoose(nextCorner(long)))) {
      isDropped[triangle] = 1;
      count++;
      return;
    }
    const across = twinOf(surface, long);
    if (across === NONE || isFlat[triangleOf(across)]) return;
    const apex = previousCorner(across);
    if (isTouched[points[apex]] || neighbours.of(points[middle]).includes(points[apex])) return;

    const [from, to] = [indices[across], indices[nextCorner(across)]];
    const isSeam = ![indices[long], indices[nextCorner(long)]].every((vertex) => vertex === from || vertex === to);
    const cut = isSeam ? isTouched.length + seamVertices.count : indices[middle];
    if (isSeam) seamVertices.push(indices[middle], from, to);
    indices[nextCorner(across)] = cut;
    indices.set([cut, to, indices[apex]], 3 * triangle);
    if (triangleMaterials) triangleMaterials[triangle] = triangleMaterials[triangleOf(across)];
    isTouched[points[middle]] = 1;
    isTouched[points[apex]] = 1;
    count++;
  };
  await inBatches(job, 'Removing degenerate faces', isFlat.length, (first, end) => {
    for (let triangle = first; triangle < end; triangle++) if (isFlat[triangle]) remove(triangle);
  });
  const recut = withBlendedVertices({ ...mesh, indices, triangleMaterials }, seamVertices.toArray());
  return { mesh: withoutTriangles(recut, isDropped), count };
}

function distanceBetween({ positions }: Mesh, a: number, b: number): number {
  return length(subtract(vectorAt(positions, a), vectorAt(positions, b)));
}

function longestSide(mesh: Mesh, triangle: number): number {
  const lengths = [0, 1, 2].map((k) =>
    distanceBetween(mesh, mesh.indices[3 * triangle + k], mesh.indices[nextCorner(3 * triangle + k)]),
  );
  return 3 * triangle + lengths.indexOf(Math.max(...lengths));
}

/** Adds a vertex for each triple: at the first one's position, with attributes from between the other two. */
function withBlendedVertices(mesh: Mesh, triples: Uint32Array): Mesh {
  if (triples.length === 0) return mesh;
  const before = mesh.positions.length / 3;
  const sources = sequence(before + triples.length / 3);
  const positions = new Float32Array(3 * sources.length);
  positions.set(mesh.positions);
  const blends = Array.from({ length: triples.length / 3 }, (_, added) => {
    const [place, from, to] = vectorAt(triples, added);
    const along = distanceBetween(mesh, from, place) / distanceBetween(mesh, from, to);
    positions.copyWithin(3 * (before + added), 3 * place, 3 * place + 3);
    sources[before + added] = along < 0.5 ? from : to;
    return { vertex: before + added, from, to, along };
  });
  const columns = mesh.columns.map((column) => {
    const bytes = gather(column.bytes, elementBytes(column), sources);
    // Integers may be labels, so they keep the nearer end's value.
    if (!isFloat(column.type)) return { ...column, bytes };
    const values = asNumbers(column.type, bytes);
    const size = column.components;
    for (const { vertex, from, to, along } of blends) {
      for (let c = 0; c < size; c++)
        values[size * vertex + c] = (1 - along) * values[size * from + c] + along * values[size * to + c];
    }
    return { ...column, bytes };
  });
  return { ...mesh, positions, columns };
}
