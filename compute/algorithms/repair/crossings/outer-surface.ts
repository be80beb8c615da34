import type { Job } from '../../../core/job.ts';
import { sequence } from '../../../geometry/records.ts';
import { gatherWords } from '../../../geometry/reorder.ts';
import { linkSides } from '../../../geometry/topology/surface.ts';
import { vectorAt } from '../../../geometry/vector.ts';
import { type Bvh, NODE_WORDS } from '../../spatial/bvh.ts';
import { boxesOverlap, boxOfTriangle, HIGH, trianglesInBox } from '../../spatial/overlaps.ts';
import { sheetsOf } from '../shells/shell-triangles.ts';
import { type Cut, cutTriangle } from './cut-triangle.ts';
import { compare, type ExactPoint, ExactPoints, type ExactTriangle, planeAlong, signOf } from './exact-points.ts';
import { type Skin, withPoints, withTriangles } from './skin.ts';

const STAGE = 'Cutting along self-intersections';

/**
 * The boundary of the space that a skin winds round, by a mesh arrangement (Zhou, Grinspun, Zorin and Jacobson, 2016).
 * The triangles of `pairs`, which must be all that meet, are cut along one another exactly. Each sheet between the cuts
 * stays if a ray finds a positive winding number behind it and none in front. Only the new points are then rounded.
 */
export async function outerSurface(job: Job, skin: Skin, bvh: Bvh, pairs: number[]): Promise<Skin> {
  const points = new ExactPoints(skin);
  const cuts = new Map<number, Cut[]>();
  const isCut = new Uint8Array(skin.faces.length);
  const isTouched = new Uint8Array(skin.isTouched.length);
  for (const triangle of new Set(pairs)) {
    for (const { id } of points.triangle(triangle).corners) isTouched[id] = 1;
    cuts.set(triangle, []);
    isCut[triangle] = 1;
  }
  for (let at = 0; at < pairs.length; at += 2) {
    if (at % 1024 === 0) await job.advance(STAGE, (0.4 * at) / pairs.length);
    const [ones, others] = cutsBetween(points, points.triangle(pairs[at]), points.triangle(pairs[at + 1]));
    cuts.get(pairs[at])?.push(...ones);
    cuts.get(pairs[at + 1])?.push(...others);
  }
  const [corners, parents]: number[][] = [[], []];
  let done = 0;
  for (const [triangle, own] of cuts) {
    await job.advance(STAGE, 0.4 + (0.4 * done++) / cuts.size);
    const pieces =
      own.length > 0 ? cutTriangle(points, points.triangle(triangle), own) : vectorAt(skin.indices, triangle);
    for (const point of pieces) if (corners.push(point) % 3 === 0) parents.push(triangle);
  }

  const added = points.made.flatMap(({ near }) => near);
  const numbered = withPoints({ ...skin, isTouched, faces: sequence(isCut.length) }, added);
  const whole = withTriangles(numbered, isCut, corners, parents);
  const sheetOf = await sheetsOf(job, { nextOnEdge: await linkSides(job, whole.indices, whole.isTouched.length) });

  const isDropped = new Uint8Array(sheetOf.length);
  for (let piece = 0; piece < sheetOf.length; piece++) {
    if (sheetOf[piece] === piece) {
      await job.advance(STAGE, 0.8 + (0.2 * piece) / sheetOf.length);
      const centre = points.centreOf(vectorAt(whole.indices, piece).map((id) => points.pointNumbered(id)));
      isDropped[piece] = Number(!isOutermost(points, bvh, centre, whole.faces[piece]));
    }
    isDropped[piece] = isDropped[sheetOf[piece]];
  }
  return withTriangles({ ...whole, faces: gatherWords(skin.faces, whole.faces) }, isDropped);
}

/** What each of two triangles that meet is to be cut along. */
function cutsBetween(points: ExactPoints, one: ExactTriangle, other: ExactTriangle): [Cut[], Cut[]] {
  const first = sliceOf(points, one, other);
  if (first.length === 3) return [edgesWithin(points, other, one), edgesWithin(points, one, other)];
  const second = sliceOf(points, other, one);
  const [, from] = [first[0], second[0]].sort(compare);
  const [to] = [first[first.length - 1], second[second.length - 1]].sort(compare);
  return [[[from, to]], [[from, to]]];
}

/** Where a triangle's outline meets another's plane, in order: three points if the triangle lies in it. */
function sliceOf(points: ExactPoints, { corners }: ExactTriangle, other: ExactTriangle): ExactPoint[] {
  const sides = corners.map((corner) => points.side(other, corner));
  const found = corners.filter((_, k) => sides[k] === 0);
  for (let k = 0; k < 3; k++)
    if (sides[k] * sides[(k + 1) % 3] < 0) found.push(points.meeting(corners[k], corners[(k + 1) % 3], other.plane));
  return found.sort(compare);
}

/** The stretches of one triangle's edges that lie within another in its plane. */
function edgesWithin(points: ExactPoints, { corners: own }: ExactTriangle, within: ExactTriangle): Cut[] {
  const { corners, axis, facing } = within;
  return own.flatMap((start, edge): Cut[] => {
    const end = own[(edge + 1) % 3];
    const cut: Cut = [start, end];
    for (let k = 0; k < 3; k++) {
      const [from, to] = [corners[k], corners[(k + 1) % 3]];
      const sides = cut.map((point) => facing * points.turn(from, to, point, axis));
      if (sides[0] < 0 && sides[1] < 0) return [];
      if (sides.includes(-1)) cut[sides.indexOf(-1)] = points.meeting(start, end, planeAlong(from, to, axis));
    }
    return [cut];
  });
}

/**
 * Whether a triangle has the solid behind it and none in front, at a point that lies on no cut. Of triangles that lie
 * on one another and face the same way, that holds only of the first.
 */
function isOutermost(points: ExactPoints, bvh: Bvh, point: ExactPoint, own: number): boolean {
  const { axis, facing } = points.triangle(own);
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const [ray, box] = [new Float32Array(NODE_WORDS), new Float32Array(NODE_WORDS)];
  for (const [at, value] of point.near.entries()) {
    const margin = 2 ** -22 * Math.abs(value) + points.error;
    [ray[at], ray[HIGH + at]] = [value - margin, value + margin];
  }
  ray[facing > 0 ? HIGH + axis : axis] = facing * Infinity;
  const candidates: number[] = [];
  trianglesInBox(bvh, ray, candidates);
  // A ray through an edge counts as lying a little further along u, and less still along v.
  const sideOf = (from: ExactPoint, to: ExactPoint): number =>
    points.turn(from, to, point, axis) ||
    signOf(from.exact[v] * to.exact[3] - to.exact[v] * from.exact[3]) ||
    signOf(to.exact[u] * from.exact[3] - from.exact[u] * to.exact[3]);
  let [inFront, across] = [0, 0];
  for (const triangle of candidates) {
    boxOfTriangle(bvh.surface, triangle, box, 0);
    if (!boxesOverlap(box, 0, ray, 0)) continue;
    const met = points.triangle(triangle);
    const [a, b, c] = met.corners;
    const seen = sideOf(a, b);
    if (seen === 0 || sideOf(b, c) !== seen || sideOf(c, a) !== seen) continue;
    const step = seen * facing;
    const height = points.side(met, point);
    if (height === 0 && step > 0 && triangle < own) return false;
    if (height === 0) across += step;
    else if (height * step < 0) inFront += step;
  }
  return inFront <= 0 && inFront + across > 0;
}
