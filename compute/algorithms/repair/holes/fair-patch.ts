import type { Job } from '../../../core/job.ts';
import { HalfEdges } from '../../../geometry/topology/half-edges.ts';
import { NONE } from '../../../geometry/topology/surface.ts';
import { nextCorner } from '../../../geometry/topology/triangles.ts';
import { add, cross, dot, length, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import { EnvelopeMatrix } from './envelope-matrix.ts';

const STAGE = 'Filling holes';
/** An edge is cut if it is this many times as long as those round it should be. */
const LONG = 1.5;
/** Edges grow by this fraction of their distance from a rim of 256 edges, so a patch's size is linear in its rim. */
const GROWTH = 0.1;
const MAX_PASSES = 24;
/** The energy is measured on the shape that the last solution gave. */
const FAIRING_ROUNDS = 3;

export interface HolePatch {
  /** The rim's corners, and then the inner points. */
  points: Vec3[];
  indices: number[];
}

/**
 * Makes the triangles that span a rim into a patch that continues the surface: they are refined to the size of the
 * rim's edges (Liepa, 2003), and the inner points take the places where the patch bends least (the hinge energy of
 * Bergou and others, 2006). `normals` has the surface's at each edge of the rim; without one, the edge is a crease.
 */
export async function fairPatch(
  job: Job,
  corners: Vec3[],
  triangles: Vec3[],
  normals: (Vec3 | undefined)[],
): Promise<HolePatch> {
  const mesh = new HalfEdges(triangles.flat());
  let points = await refine(job, mesh, corners);
  for (let round = 0; round < FAIRING_ROUNDS && points.length > corners.length; round++) {
    await job.advance(STAGE, 0.5);
    const faired = leastBending(mesh, points, normals);
    if (faired.every((point) => point.every(Number.isFinite))) points = faired;
  }
  return { points, indices: mesh.corners };
}

async function refine(job: Job, mesh: HalfEdges, corners: Vec3[]): Promise<Vec3[]> {
  const points = [...corners];
  const edges = corners.map((corner, at) => length(subtract(corner, corners[(at + 1) % corners.length])));
  const mean = edges.reduce((sum, edge) => sum + edge) / edges.length;
  const sizes = edges.map((edge, at) => Math.max(mean / 2, (edge + edges[(at || edges.length) - 1]) / 2));
  const growth = GROWTH * Math.min(2, Math.sqrt(corners.length / 256));
  const facingAt = (side: number, start = points[mesh.corners[side]]): Vec3 =>
    cross(subtract(points[mesh.endOf(side)], start), subtract(points[mesh.apexOf(side)], start));
  const isNotDelaunay = (side: number): boolean => {
    const twin = mesh.twins[side];
    const [from, to, one, other] = [mesh.corners[side], mesh.endOf(side), mesh.apexOf(side), mesh.apexOf(twin)];
    const cotangents =
      cotangentAt(points[one], points[from], points[to]) + cotangentAt(points[other], points[from], points[to]);
    return cotangents < -1e-9 && mesh.sideBetween(one, other) === NONE;
  };
  for (let pass = 0, count = 0; count < points.length && pass < MAX_PASSES; pass++) {
    await job.advance(STAGE, 0.5);
    count = points.length;
    for (let side = 0, end = mesh.corners.length; side < end; side++) {
      const [from, to] = [mesh.corners[side], mesh.endOf(side)];
      const [size, wanted] = [length(subtract(points[from], points[to])), (sizes[from] + sizes[to]) / 2];
      if (mesh.twins[side] < side || size <= LONG * wanted) continue;
      sizes.push(wanted + (growth * size) / 2);
      mesh.split(side, points.push(scale(add(points[from], points[to]), 0.5)) - 1);
      mesh.flipWhile(mesh.around(points.length - 1).map(nextCorner), isNotDelaunay);
    }
    if (points.length === corners.length) break;
    for (let vertex = corners.length; vertex < points.length; vertex++) {
      const sides = mesh.around(vertex);
      const centre = scale(sides.map((side) => points[mesh.endOf(side)]).reduce(add), 1 / sides.length);
      const facing = sides.map((side) => facingAt(side)).reduce(add);
      if (sides.every((side) => dot(facingAt(side, centre), facing) > 0)) points[vertex] = centre;
    }
    mesh.flipWhile([...mesh.corners.keys()], isNotDelaunay);
  }
  return points;
}

function cotangentAt(apex: Vec3, from: Vec3, to: Vec3): number {
  const [one, other] = [subtract(from, apex), subtract(to, apex)];
  return dot(one, other) / (length(cross(one, other)) + 1e-9 * (dot(one, one) + dot(other, other)));
}

/** An edge's bend is `constant` plus the sum of `points` times `factors`. It is zero where the surface is flat. */
interface Hinge {
  points: number[];
  factors: number[];
  constant: Vec3;
  area: number;
}

function hingesOf(mesh: HalfEdges, points: Vec3[], normals: (Vec3 | undefined)[]): Hinge[] {
  return mesh.twins.flatMap((twin, side) => {
    // A side on the rim runs against the rim's edge, which starts where the side ends.
    const normal = twin === NONE ? normals[mesh.endOf(side)] : undefined;
    if (twin < side && !normal) return [];
    const along = subtract(points[mesh.corners[side]], points[mesh.endOf(side)]);
    const hinge: Hinge = { points: [], factors: [], constant: normal ? cross(normal, along) : [0, 0, 0], area: 0 };
    for (const wing of normal ? [side] : [side, twin]) {
      const corners = [mesh.corners[wing], mesh.endOf(wing), mesh.apexOf(wing)];
      const [from, to, apex] = corners.map((vertex) => points[vertex]);
      const [atFrom, atTo] = [cotangentAt(from, to, apex), cotangentAt(to, from, apex)];
      hinge.points.push(...corners);
      hinge.factors.push(-atTo, -atFrom, atFrom + atTo);
      hinge.area += length(cross(along, subtract(apex, from))) + 1e-6 * dot(along, along);
    }
    return [hinge];
  });
}

function leastBending(mesh: HalfEdges, points: Vec3[], normals: (Vec3 | undefined)[]): Vec3[] {
  // Numbered breadth first, neighbours are near in the matrix.
  const rows = new Map<number, number>();
  for (let seed = normals.length; seed < points.length; seed++) {
    const waiting = [seed];
    for (const vertex of waiting) {
      if (vertex < normals.length || rows.has(vertex)) continue;
      rows.set(vertex, rows.size);
      for (const side of mesh.around(vertex)) waiting.push(mesh.endOf(side));
    }
  }
  const hinges = hingesOf(mesh, points, normals).map((hinge) => ({
    ...hinge,
    rows: hinge.points.map((vertex) => rows.get(vertex) ?? Infinity),
  }));
  const firsts = [...rows.values()];
  for (const hinge of hinges)
    for (const row of hinge.rows) if (row < Infinity) firsts[row] = Math.min(firsts[row], ...hinge.rows);
  const matrix = new EnvelopeMatrix(firsts);
  const moves = [0, 1, 2].map(() => new Float64Array(rows.size));
  for (const { points: corners, factors, constant, area, rows: own } of hinges) {
    const bend = corners.reduce((sum, vertex, k) => add(sum, scale(points[vertex], factors[k])), constant);
    for (const [k, row] of own.entries()) {
      if (row === Infinity) continue;
      for (let axis = 0; axis < 3; axis++) moves[axis][row] -= (factors[k] * bend[axis]) / area;
      for (let other = 0; other < own.length; other++)
        matrix.add(row, own[other], (factors[k] * factors[other]) / area);
    }
  }
  matrix.solve(moves);
  return points.map((point, vertex) => {
    const row = rows.get(vertex);
    return row === undefined ? point : add(point, [moves[0][row], moves[1][row], moves[2][row]]);
  });
}
