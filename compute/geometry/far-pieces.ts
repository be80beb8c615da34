// Meshes whose pieces lie too far apart for float32 about any one origin, as a site and a part at zero do.
import { type Bounds, diagonalOf, emptyBounds, originFor } from './bounds.ts';
import { medianPoint } from './strays.ts';
import { DisjointSets } from './topology/disjoint-sets.ts';
import { cross, length, subtract, type Vec3, vec3, vectorAt } from './vector.ts';

const SAMPLE_TRIANGLES = 255;
/** In typical edges. Across this width float32 keeps a thousandth of an edge. */
const MAX_WIDTH_IN_EDGES = 2 ** 14;
/** In sides of a square of the mesh's area. A mesh that is wider than this is nearly all gap. */
const MAX_WIDTH_IN_SIDES = 2 ** 10;
/** Pieces are apart where a cell of this fraction of the whole lies empty between them. */
const CELLS_ACROSS = 256;

/** Absolute x, y, z, and three indices for each triangle. */
export interface ExactShape {
  points: Float32Array | Float64Array;
  indices: Uint32Array;
}

export interface FarPieces {
  /** For each vertex of each shape, its piece. One that no triangle uses is in the first. */
  pieceOf: Uint32Array[];
  bounds: Bounds[];
}

/** The median longest edge and the whole area, from a sample of the triangles, and a point amid most of them. */
export function grainOf({ points, indices }: ExactShape): { edge: number; area: number; middle: Vec3 } {
  const total = indices.length / 3;
  const count = Math.min(total, SAMPLE_TRIANGLES);
  const [edges, firsts] = [new Float64Array(count), new Float64Array(3 * count)];
  let area = 0;
  for (let sample = 0; sample < count; sample++) {
    const at = 3 * Math.floor((sample * total) / count);
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(points, indices[at + corner]));
    edges[sample] = Math.max(length(subtract(b, a)), length(subtract(c, b)), length(subtract(a, c)));
    area += (length(cross(subtract(b, a), subtract(c, a))) * total) / count / 2;
    firsts.set(a, 3 * sample);
  }
  return { edge: edges.sort()[count >> 1], area, middle: medianPoint(firsts) };
}

/** For a mesh that float32 cannot hold whole, an origin amid most of it, so that this much is precise. */
export function originOfWideMesh(shape: ExactShape, bounds: Bounds): Vec3 | undefined {
  const { edge, area, middle } = grainOf(shape);
  const most = Math.min(MAX_WIDTH_IN_EDGES * edge, MAX_WIDTH_IN_SIDES * Math.sqrt(area));
  if (!(most > 0 && diagonalOf(bounds) > most)) return undefined;
  return originFor({ min: vec3((axis) => middle[axis] - 4 * edge), max: vec3((axis) => middle[axis] + 4 * edge) });
}

/** The clusters that some shapes form together inside `whole`. Linear in their size. */
export function findPieces(shapes: readonly ExactShape[], whole: Bounds): FarPieces {
  const side = diagonalOf(whole) / CELLS_ACROSS;
  const row = CELLS_ACROSS + 3;
  const cells = new Map<number, number>();
  const pieceOf = shapes.map(({ points, indices }) => {
    const cellOf = new Uint32Array(points.length / 3);
    for (const vertex of indices) {
      let key = 0;
      for (let axis = 0; axis < 3; axis++)
        key = key * row + 1 + Math.floor((points[3 * vertex + axis] - whole.min[axis]) / side);
      if (!cells.has(key)) cells.set(key, cells.size);
      cellOf[vertex] = cells.get(key) as number;
    }
    return cellOf;
  });
  const sets = new DisjointSets(cells.size);
  for (const [key, cell] of cells) {
    for (let step = 0; step < 13; step++) {
      const beside = cells.get(
        key + (Math.floor(step / 9) - 1) * row * row + ((Math.floor(step / 3) % 3) - 1) * row + (step % 3) - 1,
      );
      if (beside !== undefined) sets.join(cell, beside);
    }
  }
  for (const [index, { indices }] of shapes.entries())
    for (let at = 0; at < indices.length; at++)
      sets.join(pieceOf[index][indices[at]], pieceOf[index][indices[at - (at % 3)]]);

  const bounds: Bounds[] = [];
  const numbers = sets.roots().slice();
  for (const [cell, root] of numbers.entries())
    numbers[cell] = root === cell ? bounds.push(emptyBounds()) - 1 : numbers[root];
  for (const [index, { points, indices }] of shapes.entries()) {
    pieceOf[index] = pieceOf[index].map((cell) => numbers[cell]);
    for (const vertex of indices) {
      const { min, max } = bounds[pieceOf[index][vertex]];
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], points[3 * vertex + axis]);
        max[axis] = Math.max(max[axis], points[3 * vertex + axis]);
      }
    }
  }
  return { pieceOf, bounds };
}
