import { type ArcList, longitudeOf, TURN } from './arcs.ts';
import { CLUSTER, CONE_WORDS } from './clusters.ts';
import { type Subject, WORKING_RADIUS } from './subject.ts';
import type { ViewFrame } from './view-frame.ts';

/** Rounding may decide what is closer than this, in working units. */
const DOUBT = 1e-13;
/** Keeps heights finite on an arc that runs along a meridian. */
const STEEPEST = 1e-30;

/** Puts a point, in the axes of the view, in `corners`. */
function look(
  { points }: Subject,
  { across, down, ahead, distance }: ViewFrame,
  point: number,
  corners: Float64Array,
  at: number,
): void {
  const x = points[3 * point];
  const y = points[3 * point + 1];
  const z = points[3 * point + 2];
  corners[at] = x * across[0] + y * across[1] + z * across[2];
  corners[at + 1] = x * down[0] + y * down[1] + z * down[2];
  corners[at + 2] = x * ahead[0] + y * ahead[1] + z * ahead[2] + distance;
}

/**
 * Lists those of the edges from `first` up to `end` across which the cover count changes: the ones with more triangles on
 * one side of the plane through the eye than on the other.
 */
export function findSilhouette(
  subject: Subject,
  frame: ViewFrame,
  first: number,
  end: number,
  arcs: ArcList,
  corners: Float64Array,
): void {
  const { cones, edges, planes } = subject;
  const x = frame.eye[0];
  const y = frame.eye[1];
  const z = frame.eye[2];
  arcs.count = 0;
  for (let cluster = (first / CLUSTER) | 0; cluster * CLUSTER < end; cluster++) {
    const cone = CONE_WORDS * cluster;
    const dx = cones[cone] - x;
    const dy = cones[cone + 1] - y;
    const dz = cones[cone + 2] - z;
    const along = Math.abs(dx * cones[cone + 4] + dy * cones[cone + 5] + dz * cones[cone + 6]);
    if (along > cones[cone + 7] * Math.sqrt(dx * dx + dy * dy + dz * dz) + cones[cone + 3]) continue;
    const stop = 4 * Math.min(end, CLUSTER * (cluster + 1));
    for (let at = 4 * Math.max(first, CLUSTER * cluster); at < stop; at += 4) {
      const own = edges[at + 2] << 2;
      const beside = Math.abs(edges[at + 3]) << 2;
      const toOwn = planes[own + 3] - planes[own] * x - planes[own + 1] * y - planes[own + 2] * z;
      const toBeside = planes[beside + 3] - planes[beside] * x - planes[beside + 1] * y - planes[beside + 2] * z;
      const onLeft = toBeside * edges[at + 3];
      if (toOwn * onLeft < 0) continue;
      const surplusOnLeft = Math.sign(toOwn) + Math.sign(onLeft);
      if (surplusOnLeft === 0) continue;
      look(subject, frame, edges[at], corners, 0);
      look(subject, frame, edges[at + 1], corners, 3);
      addArcs(arcs, corners, surplusOnLeft);
    }
  }
}

/** Adds the arc between the first two `corners`, cut at the sectors' ends. */
function addArcs(arcs: ArcList, corners: Float64Array, surplusOnLeft: number): void {
  const start = longitudeOf(corners[0], corners[1]);
  const end = longitudeOf(corners[3], corners[4]);
  if (start === end) return;
  // The rounded longitudes alone say which way it runs, so the arcs at a vertex always join up.
  const way = end > start === Math.abs(end - start) < TURN / 2 ? 1 : -1;
  const dx = corners[3] - corners[0];
  const dy = corners[4] - corners[1];
  const dz = corners[5] - corners[2];
  const nx = corners[1] * dz - corners[2] * dy;
  const ny = corners[2] * dx - corners[0] * dz;
  const nz = Math.max(Math.abs(corners[0] * dy - corners[1] * dx), STEEPEST * (Math.abs(nx) + Math.abs(ny)), 1e-300);
  const a = (-way * nx) / nz;
  const b = (-way * ny) / nz;
  const last = way > 0 ? end : start;
  for (let from = way > 0 ? start : end; from !== last; ) {
    if (from === TURN) from = 0;
    const sector = from >> 1;
    const to = last >= from ? Math.min(last, 2 * sector + 2) : 2 * sector + 2;
    const sign = sector < 2 ? 1 : -1;
    if (to > from) arcs.push(from, to, sign * (sector & 1 ? b : a), sign * (sector & 1 ? -a : b), way * surplusOnLeft);
    from = to;
  }
}

/** How many triangles lie straight behind the eye. Undefined if the eye is on one, or that ray grazes an edge. */
export function coverBehind(subject: Subject, frame: ViewFrame, corners: Float64Array): number | undefined {
  const { spheres, surface, planes } = subject;
  const { across, down, ahead, distance } = frame;
  let cover = 0;
  if (distance > WORKING_RADIUS) return cover;
  for (let at = 0, first = 0; at < spheres.length; at += 4, first += 3 * CLUSTER) {
    const x = spheres[at] * across[0] + spheres[at + 1] * across[1] + spheres[at + 2] * across[2];
    const y = spheres[at] * down[0] + spheres[at + 1] * down[1] + spheres[at + 2] * down[2];
    const z = spheres[at] * ahead[0] + spheres[at + 1] * ahead[1] + spheres[at + 2] * ahead[2] + distance;
    if (z > spheres[at + 3] || x * x + y * y > spheres[at + 3] ** 2) continue;
    for (let corner = first; corner < Math.min(surface.indices.length, first + 3 * CLUSTER); corner += 3) {
      const plane = 4 * (corner / 3 + 1);
      if (planes[plane] === 0 && planes[plane + 1] === 0 && planes[plane + 2] === 0) continue;
      for (let k = 0; k < 3; k++) look(subject, frame, surface.indices[corner + k], corners, 3 * k);
      cover += crossingBehind(corners);
    }
  }
  return Number.isNaN(cover) ? undefined : cover;
}

/** 1 if the ray behind the eye meets the triangle in `corners`, 0 if not, and NaN if that is in doubt. */
function crossingBehind(corners: Float64Array): number {
  const u = corners[3] * corners[7] - corners[4] * corners[6];
  const v = corners[6] * corners[1] - corners[7] * corners[0];
  const w = corners[0] * corners[4] - corners[1] * corners[3];
  let size = 0;
  for (let at = 0; at < 9; at += 3) size += Math.abs(corners[at]) + Math.abs(corners[at + 1]);
  const least = Math.min(u, v, w);
  const greatest = Math.max(u, v, w);
  const margin = DOUBT * size;
  if ((least < -margin && greatest > margin) || Math.min(corners[2], corners[5], corners[8]) > DOUBT) return 0;
  const depth = (u * corners[2] + v * corners[5] + w * corners[8]) / (u + v + w);
  if ((least <= margin && greatest >= -margin) || Math.abs(depth) < 100 * DOUBT) return Number.NaN;
  return depth < 0 ? 1 : 0;
}
