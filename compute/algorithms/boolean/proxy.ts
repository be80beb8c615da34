import type { Job } from '../../core/job.ts';
import { areaVector } from '../../geometry/distance/closest-point.ts';
import { inBatches } from '../../geometry/topology/batches.ts';
import { DisjointSets } from '../../geometry/topology/disjoint-sets.ts';
import { NONE } from '../../geometry/topology/surface.ts';
import { vectorAt } from '../../geometry/vector.ts';
import { VertexWelder } from '../../geometry/weld.ts';
import { forEachCrossing } from '../repair/shells/line-crossings.ts';
import { Bvh } from '../spatial/bvh.ts';
import { areaAndVolumeOf, CAP, type Polyhedron, pieceOf, pieceWhere, roundedSurface } from './solid.ts';

/** In `faces`: a coarse triangle that stands in for far ones. */
export const STAND_IN = CAP - 1;
/** A smaller solid is its own proxy. */
const LEAST_TRIANGLES = 10_000;
/** In cells: from the middle of one to the corners of those round it, and a little more. */
const CELL_REACH = 2.7;

/** Of a cell's face: a triangle with less area may be taken for a line. */
const FLAT = 1e-8;

export interface Proxy {
  /** The solid as it is near the other's surface, and coarse elsewhere. */
  solid: Polyhedron;
  /** The triangles that the coarse ones stand in for. */
  far: number[];
}

/**
 * Clusters the vertices that lie far from `other`'s surface, in a grid. No triangle passes through that surface on the
 * way, so the proxy meets `other` just where the solid does, and winds round each of its points as often.
 */
export async function proxyOf(job: Job, solid: Polyhedron, other: Polyhedron): Promise<Proxy> {
  const { points, indices, faces } = solid;
  if (faces.length < LEAST_TRIANGLES) return { solid, far: [] };
  // This size balances the coarse triangles against those in the band that stays fine.
  const side = Math.sqrt(areaAndVolumeOf(solid).area) / Math.cbrt(faces.length);
  const cells = new VertexWelder();
  const cellOf = new Uint32Array(points.length / 3);
  const cellAt = (at: number): number => Math.floor(points[at] / side);
  await inBatches(job, 'Combining', cellOf.length, (first, end) => {
    for (let point = first; point < end; point++)
      cellOf[point] = cells.indexOf(cellAt(3 * point), cellAt(3 * point + 1), cellAt(3 * point + 2));
  });
  const places = cells.points;
  const bvh = new Bvh(roundedSurface(other));
  const isNear = new Uint8Array(places.length / 3).map((_, cell) => {
    const [x, y, z] = vectorAt(places, cell).map((at) => (at + 0.5) * side);
    return Number(bvh.isWithin(x, y, z, CELL_REACH * side));
  });
  const isFixed = new Uint8Array(cellOf.length).map((_, point) => isNear[cellOf[point]]);
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * cellOf[indices[at]];
    const b = 3 * cellOf[indices[at + 1]];
    const c = 3 * cellOf[indices[at + 2]];
    for (let axis = 0; axis < 3 && (a !== b || b !== c); axis++) {
      const span =
        Math.max(places[a + axis], places[b + axis], places[c + axis]) -
        Math.min(places[a + axis], places[b + axis], places[c + axis]);
      if (span > 1) isFixed[indices[at]] = isFixed[indices[at + 1]] = isFixed[indices[at + 2]] = 1;
    }
  }

  fixRoundFlatTriangles(solid, isFixed, FLAT * side * side);

  // The far triangles next to the near ones keep their shape, since the library may mend a stand-in of no area at the
  // expense of its neighbour.
  const coarse = { points, indices: indices.slice(), faces: faces.slice() };
  const far: number[] = [];
  const isMoved = isFixed.map((flag) => 1 - flag);
  for (let at = 0; at < indices.length; at += 3) {
    const fixed = isFixed[indices[at]] + isFixed[indices[at + 1]] + isFixed[indices[at + 2]];
    if (fixed === 3) continue;
    far.push(at / 3);
    coarse.faces[at / 3] = STAND_IN;
    if (fixed > 0) isMoved[indices[at]] = isMoved[indices[at + 1]] = isMoved[indices[at + 2]] = 0;
  }
  const leaders = new Int32Array(isNear.length).fill(NONE);
  for (let corner = 0; corner < indices.length; corner++) {
    const point = indices[corner];
    if (!isMoved[point]) continue;
    if (leaders[cellOf[point]] === NONE) leaders[cellOf[point]] = point;
    coarse.indices[corner] = leaders[cellOf[point]];
  }
  const isWhole = (triangle: number): boolean => {
    const a = coarse.indices[3 * triangle];
    const b = coarse.indices[3 * triangle + 1];
    const c = coarse.indices[3 * triangle + 2];
    return a !== b && b !== c && c !== a;
  };
  return { solid: pieceWhere(coarse, isWhole), far };
}

/** The library mends a triangle of no area by cutting its neighbour, so both must be its to change. */
function fixRoundFlatTriangles({ points, indices }: Polyhedron, isFixed: Uint8Array, leastArea: number): void {
  const [surface, normal] = [{ positions: points, indices }, new Float64Array(3)];
  const isOnFlat = new Uint8Array(isFixed.length);
  for (let at = 0; at < indices.length; at += 3)
    if (areaVector(surface, at / 3, normal) < leastArea)
      isOnFlat[indices[at]] = isOnFlat[indices[at + 1]] = isOnFlat[indices[at + 2]] = 1;
  for (let at = 0; at < indices.length; at += 3)
    if (isOnFlat[indices[at]] + isOnFlat[indices[at + 1]] + isOnFlat[indices[at + 2]] >= 2)
      isFixed[indices[at]] = isFixed[indices[at + 1]] = isFixed[indices[at + 2]] = 1;
}

/**
 * The `far` triangles that a result has. Each patch of them lies wholly in `other` or out of it, and `copiesAt` says
 * how often it counts for the winding number there, with a turned copy as -1.
 */
export function farPiece(
  solid: Polyhedron,
  far: number[],
  other: Polyhedron,
  copiesAt: (winding: number) => number,
): Polyhedron {
  const { points, indices } = solid;
  const patches = new DisjointSets(far.length > 0 ? points.length / 3 : 0);
  for (const triangle of far) {
    patches.join(indices[3 * triangle], indices[3 * triangle + 1]);
    patches.join(indices[3 * triangle], indices[3 * triangle + 2]);
  }
  const roots = patches.roots();
  const probeOf = new Int32Array(roots.length).fill(NONE);
  const probes: number[] = [];
  for (const triangle of far) {
    const root = roots[indices[3 * triangle]];
    if (probeOf[root] === NONE) probeOf[root] = probes.push(...vectorAt(points, root)) / 3 - 1;
  }
  const windings = new Int32Array(probes.length / 3);
  forEachCrossing(
    { positions: other.points, indices: other.indices },
    Float64Array.from(probes),
    (probe, _, step, side) => {
      if (side > 0) windings[probe] += step;
    },
  );
  const kept: number[] = [];
  for (const triangle of far) {
    const copies = copiesAt(windings[probeOf[roots[indices[3 * triangle]]]]);
    for (let copy = 0; copy < Math.abs(copies); copy++) kept.push(copies > 0 ? triangle : ~triangle);
  }
  return pieceOf(solid, kept);
}
