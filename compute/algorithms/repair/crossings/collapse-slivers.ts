import { gatherWords } from '../../../geometry/reorder.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { sideKey } from '../../../geometry/topology/half-edges.ts';
import { normalOn, trianglesAt } from '../../../geometry/topology/triangles.ts';
import { length, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { firstAtSamePosition } from '../../../geometry/weld.ts';
import { ContactTest } from './contact-test.ts';
import { type Skin, withTriangles } from './skin.ts';

/** Cutting a sliver's neighbour can make another sliver. This many are followed for each that there was at first. */
const MAX_SPLITS_PER_SLIVER = 8;

interface Piece {
  corners: Vec3;
  face: number;
  isGone: boolean;
}

/**
 * Removes, round the touched points, what is narrower than `tolerance` and so would not survive rounding. The ends of a
 * short edge become one. The long edge of a flat triangle is cut at the corner beside it. Both keep the skin closed.
 */
export function collapseSlivers(skin: Skin, tolerance: number): Skin {
  const { positions } = skin;
  const isTouched = skin.isTouched.slice();
  const same = firstAtSamePosition(positions);
  for (let point = 0; point < same.length; point++) isTouched[same[point]] |= isTouched[point];
  const welded = { ...skin, isTouched, indices: gatherWords(same, skin.indices) };
  const { indices } = welded;
  const triangles = trianglesAt(indices, isTouched);
  const distance = (a: number, b: number): number => length(subtract(vectorAt(positions, a), vectorAt(positions, b)));

  // The lowest point of a set stays, so a point of the input is never moved on to a new one.
  const merged = new DisjointSets(same.length);
  for (const triangle of triangles) {
    for (let k = 0; k < 3; k++) {
      const [a, b] = [merged.find(indices[3 * triangle + k]), merged.find(indices[3 * triangle + ((k + 1) % 3)])];
      if (isTouched[a] && isTouched[b] && distance(a, b) < tolerance) merged.join(a, b);
    }
  }

  const pieces: Piece[] = [];
  const onEdge = new Map<number, Piece[]>();
  const keyOf = (a: number, b: number): number => sideKey(Math.min(a, b), Math.max(a, b));
  const add = (corners: Vec3, face: number): void => {
    if (corners[0] === corners[1] || corners[1] === corners[2] || corners[2] === corners[0]) return;
    const piece = { corners, face, isGone: false };
    pieces.push(piece);
    for (let k = 0; k < 3; k++) {
      const key = keyOf(corners[k], corners[(k + 1) % 3]);
      if (!onEdge.get(key)?.push(piece)) onEdge.set(key, [piece]);
    }
  };
  const isDropped = new Uint8Array(skin.faces.length);
  for (const triangle of triangles) {
    isDropped[triangle] = 1;
    add(vectorAt(indices, triangle).map((point) => merged.find(point)) as Vec3, skin.faces[triangle]);
  }

  const [firstCount, changed] = [pieces.length, new Set<number>()];
  let splitsLeft = 0;
  for (const [place, { corners, isGone }] of pieces.entries()) {
    if (isGone) continue;
    const sides = corners.map((from, k) => distance(from, corners[(k + 1) % 3]));
    const long = sides.indexOf(Math.max(...sides));
    const [from, to, apex] = [0, 1, 2].map((k) => corners[(long + k) % 3]);
    // Only at a touched point are all the triangles of an edge among the pieces.
    if (length(normalOn(positions, ...corners)) >= tolerance * sides[long] || !(isTouched[from] || isTouched[to]))
      continue;
    if (place < firstCount) splitsLeft += MAX_SPLITS_PER_SLIVER;
    if (splitsLeft-- <= 0) break;
    for (const piece of onEdge.get(keyOf(from, to))?.filter((other) => !other.isGone) ?? []) {
      piece.isGone = true;
      for (const end of [from, to]) add(piece.corners.map((at) => (at === end ? apex : at)) as Vec3, piece.face);
      for (const point of piece.corners) changed.add(point);
    }
  }
  for (const point of changed) isTouched[point] = 1;

  // A triangle of no area that is left goes. Its corner then touches its neighbour's edge, which the next cut mends.
  const left = pieces.filter(({ isGone }) => !isGone);
  const test = new ContactTest({ positions, indices: Uint32Array.from(left.flatMap(({ corners }) => corners)) });
  const kept = left.filter(({ corners }, at) => {
    if (test.hasArea(at)) return true;
    for (const point of corners) isTouched[point] = 1;
    return false;
  });
  return withTriangles(
    welded,
    isDropped,
    kept.flatMap(({ corners }) => corners),
    kept.map(({ face }) => face),
  );
}
