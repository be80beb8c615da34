// Every length here is in spacings of the points.
import type { Bounds } from '../../geometry/bounds.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { Nearest, PointTree } from '../spatial/point-tree.ts';
import { CellGrid } from './cell-grid.ts';
import { findCrowds } from './crowds.ts';
import { type Clump, clumpsOf, type Shape, shapeOfClump } from './pieces.ts';
import { continuesLine, SparseStructure } from './sparse-structure.ts';
import { findSpikes } from './spikes.ts';

const CELL = 3;
/** A piece this broad is real wherever it lies. */
const LARGE = 24;
/** A smaller one is real if its centre is within so many of its own breadths of a large one, as a crown or a roof is. */
const DETACHED = { rough: 2.5, flat: 5, leastPoints: 8 };
/** A lone point is a leaf if it is this near to cells that scatter by this much about their plane. */
const FOLIAGE = { reach: 7, scatter: 1, cells: 12 };
/** `sparse` lets a crowd be as much thinner as the nearest sparse surface is. */
const CROWD = { reach: 15, sparse: 4, leastPieces: 20 };
/** A sparse surface takes in what lies within this many of its own spacings, as at its rim. */
const RIM = 1.2;

/** 1 for each point that is noise. `region` bounds them all. A piece of `manyPoints` is real whatever its size. */
export function findNoise(points: Float32Array, region: Bounds, manyPoints: number): Uint8Array {
  const grid = new CellGrid(points, CELL);
  const centres = grid.centres();
  const pieces = clumpsOf(grid, centres);
  const isLarge = (piece: Clump): boolean => piece.breadth >= LARGE || piece.points >= manyPoints;
  const small = pieces.filter((piece) => !isLarge(piece));
  const isNoise = findSpikes(grid);
  if (small.length > 0) {
    // A spike would make its surface pass for foliage.
    const large = pieces
      .filter(isLarge)
      .map((piece) => ({ ...piece, cells: piece.cells.filter((cell) => !isNoise[grid.lasts[cell]]) }));
    for (const { cells } of unexplained(small, large, centres, region))
      for (const point of grid.pointsIn(cells)) isNoise[point] = 1;
  }
  return isNoise;
}

function placesOf(centres: Float64Array, whole: Clump[], collapsed: Clump[] = []): Float64Array {
  const places = new Float64Array(3 * whole.reduce((sum, { cells }) => sum + cells.length, collapsed.length));
  let at = 0;
  for (const { cells } of whole)
    for (const cell of cells) for (let axis = 0; axis < 3; axis++) places[at++] = centres[3 * cell + axis];
  for (const { centre } of collapsed) for (const value of centre) places[at++] = value;
  return places;
}

function nearestIn(tree: PointTree, [x, y, z]: Vec3, nearest: Nearest, reach = Infinity): number {
  nearest.clear(reach * reach);
  tree.search(x, y, z, nearest);
  return nearest.indices[0] < 0 ? Infinity : Math.sqrt(nearest.distances[0]);
}

/** The small pieces that are none of: a detached object, part of a sparse line or surface, a leaf, one of a crowd. */
function unexplained(small: Clump[], large: Clump[], centres: Float64Array, region: Bounds): Clump[] {
  const [one, several, fit] = [new Nearest(1), new Nearest(FOLIAGE.cells), new PlaneFit()];
  const standsBy = (tree: PointTree, { centre, breadth, isFlat }: Shape): boolean =>
    nearestIn(tree, centre, one, breadth * (isFlat ? DETACHED.flat : DETACHED.rough)) < Infinity;
  const main = new PointTree(placesOf(centres, large));
  const objects = new Set(small.filter((piece) => piece.points >= DETACHED.leastPoints && standsBy(main, piece)));
  let open = small.filter((piece) => !objects.has(piece));

  const solid = [...large, ...objects];
  const structure = new SparseStructure(new PointTree(placesOf(centres, solid, open)));
  // Beside something dense, a sparse wire's own points are not among its nearest.
  const apart = new SparseStructure(new PointTree(placesOf(centres, [], small)));
  const [sheet, wires, reaches]: [Clump[], Clump[], number[]] = [[], [], []];
  open = open.filter((piece) => {
    const shape = structure.shapeAt(...piece.centre);
    if (shape === 'plane') reaches[sheet.push(piece) - 1] = structure.reach;
    else if (shape === 'line' || apart.shapeAt(...piece.centre) === 'line') wires.push(piece);
    else return true;
    return false;
  });
  const lines = new PointTree(placesOf(centres, [], wires));
  open = open.filter(({ centre }) => !continuesLine(lines, centre));
  const sparse = new PointTree(placesOf(centres, [], sheet));
  const few = new Nearest(4);
  // A haze has the odd plane by chance, so a sparse surface is a few of them together.
  const sparseAt = (place: Vec3): { gap: number; spacing: number } => {
    const gap = nearestIn(sparse, place, few);
    const spacing = Math.min(...Array.from(few.indices, (index) => (index < 0 ? 0 : reaches[sparse.order[index]])));
    return { gap, spacing: few.distances[few.size - 1] < (gap + 2 * spacing) ** 2 ? spacing : 0 };
  };

  const thick = objects.size > 0 ? new PointTree(placesOf(centres, solid)) : main;
  const isLeaf = ({ centre }: Clump): boolean =>
    nearestIn(thick, centre, several, 2 * FOLIAGE.reach) <= FOLIAGE.reach &&
    several.indices[FOLIAGE.cells - 1] >= 0 &&
    fit.fit(thick.points, FOLIAGE.cells, several.indices) &&
    fit.variances[0] > FOLIAGE.scatter ** 2;
  const places = placesOf(centres, [], open);
  const near = open.map(({ centre }) => sparseAt(centre));
  const isKept = open.map((piece, at) => near[at].gap <= RIM * near[at].spacing || isLeaf(piece));
  for (const crowd of findCrowds(places, region, (at) => Math.max(CROWD.reach, CROWD.sparse * near[at].spacing))) {
    const shape = shapeOfClump(places, crowd, fit);
    const stands = shape.breadth >= 2 * LARGE || standsBy(thick, shape) || standsBy(sparse, shape);
    if (crowd.length >= CROWD.leastPieces && stands) for (const at of crowd) isKept[at] = true;
  }
  return open.filter((_, at) => !isKept[at]);
}
