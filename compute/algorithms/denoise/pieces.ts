import { DisjointSets, membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { type Vec3, vectorAt } from '../../geometry/vector.ts';
import { PlaneFit } from '../spatial/plane-fit.ts';
import { type CellGrid, LATER_NEIGHBOURS } from './cell-grid.ts';

/** A piece is flat if its variance across its plane is under this fraction of the lesser one within it. */
const FLATNESS = 0.06;
const LEAST_FLAT = 16;
/** A piece of more cells is measured by their centres, and a smaller one by its points. */
const FEW_CELLS = 400;

export interface Shape {
  centre: Vec3;
  /** The length of an even rod with the same spread. Unlike a box, one outlying point does not stretch it. */
  breadth: number;
  isFlat: boolean;
}

/** Cells that touch one another. */
export interface Clump extends Shape {
  cells: Uint32Array;
  points: number;
}

export function shapeOfClump(triples: Float64Array | Float32Array, members: ArrayLike<number>, fit: PlaneFit): Shape {
  if (members.length === 1) return { centre: vectorAt(triples, members[0]), breadth: 0, isFlat: false };
  fit.fit(triples, members.length, new Int32Array(members));
  const [across, narrow, wide] = fit.variances;
  return {
    centre: vectorAt(fit.centre, 0),
    breadth: Math.sqrt(12 * wide),
    isFlat: members.length >= LEAST_FLAT && across <= FLATNESS * narrow,
  };
}

export function clumpsOf(grid: CellGrid, centres: Float64Array): Clump[] {
  const sets = new DisjointSets(grid.cellCount);
  for (let cell = 0; cell < grid.cellCount; cell++) {
    for (let at = 0; at < LATER_NEIGHBOURS.length; at += 3) {
      const other = grid.beside(cell, LATER_NEIGHBOURS[at], LATER_NEIGHBOURS[at + 1], LATER_NEIGHBOURS[at + 2]);
      if (other >= 0) sets.join(cell, other);
    }
  }
  const fit = new PlaneFit();
  return membersOf(sets.roots()).map((cells) => ({
    ...(cells.length > FEW_CELLS
      ? shapeOfClump(centres, cells, fit)
      : shapeOfClump(grid.points, grid.pointsIn(cells), fit)),
    cells,
    points: cells.reduce((sum, cell) => sum + grid.counts[cell], 0),
  }));
}
