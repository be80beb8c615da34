import type { Job } from '../../../core/job.ts';
import { linkSides, NONE, twinOf } from '../../../geometry/topology/surface.ts';
import { normalOn, triangleOf } from '../../../geometry/topology/triangles.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import type { Skin } from './skin.ts';

const PARALLEL_COSINE = 0.9999;
/** Of the distance within which faces are flush: nearer than this, they lie in one plane exactly. */
const EXACTLY = 1e-7;

interface FlatFace {
  points: Set<number>;
  normal: Vec3;
  area: number;
}

/**
 * Faces that were drawn flush, and that rounding has tilted through each other, would leave a film of air between their
 * bodies. Of each two such faces among `pairs`, within `hair` of each other, the smaller is pushed into the other's
 * body. Undefined if there are none.
 */
export async function sinkFlushFaces(job: Job, skin: Skin, pairs: number[], hair: number): Promise<Skin | undefined> {
  const { positions, indices } = skin;
  const normalOf = (triangle: number): Vec3 => normalOn(positions, ...vectorAt(indices, triangle));
  const heightOf = (triangle: number, plane: number): number => {
    const [normal, start] = [normalize(normalOf(plane)), vectorAt(positions, indices[3 * plane])];
    const heights = vectorAt(indices, triangle).map((at) => dot(subtract(vectorAt(positions, at), start), normal));
    return Math.max(...heights.map(Math.abs));
  };
  const flush: number[][] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    const [one, other] = [pairs[at], pairs[at + 1]];
    if (dot(normalize(normalOf(one)), normalize(normalOf(other))) > -PARALLEL_COSINE) continue;
    const gap = Math.min(heightOf(one, other), heightOf(other, one));
    if (gap < hair && gap > EXACTLY * hair) flush.push([one, other]);
  }
  if (flush.length === 0) return undefined;

  const nextOnEdge = await linkSides(job, indices, skin.isTouched.length);
  const faceOf = new Map<number, FlatFace>();
  const flatFace = (seed: number): FlatFace => {
    const face = faceOf.get(seed) ?? { points: new Set(), normal: normalize(normalOf(seed)), area: 0 };
    const waiting = [seed];
    for (const triangle of waiting) {
      const normal = normalOf(triangle);
      if (faceOf.has(triangle) || dot(normal, face.normal) < PARALLEL_COSINE * length(normal)) continue;
      faceOf.set(triangle, face);
      face.area += length(normal);
      for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
        face.points.add(indices[side]);
        const twin = twinOf({ nextOnEdge }, side);
        if (twin !== NONE) waiting.push(triangleOf(twin));
      }
    }
    return face;
  };
  const moves = new Map<number, Vec3>();
  for (const { points, normal } of new Set(
    flush.map((pair) => pair.map(flatFace).sort((a, b) => a.area - b.area)[0]),
  )) {
    for (const point of points) {
      const move = moves.get(point) ?? [0, 0, 0];
      moves.set(point, add(move, scale(normal, Math.max(0, 2 * hair - dot(move, normal)))));
    }
  }
  const sunk = { ...skin, positions: positions.slice(), isTouched: skin.isTouched.slice() };
  for (const point of pairs.flatMap((triangle) => vectorAt(indices, triangle))) sunk.isTouched[point] = 1;
  for (const [point, move] of moves) {
    sunk.positions.set(add(vectorAt(positions, point), move), 3 * point);
    sunk.isTouched[point] = 1;
  }
  return sunk;
}
