import type { Job } from '../../../core/job.ts';
import { DisjointSets } from '../../../geometry/topology/disjoint-sets.ts';
import { linkSides, standsForEdge } from '../../../geometry/topology/surface.ts';
import { nextCorner, previousCorner, triangleOf } from '../../../geometry/topology/triangles.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { type Skin, withPoints, withTriangles } from './skin.ts';

/** Two sides on one edge with solid between them, and the direction from the edge into that solid. */
interface Wedge {
  sides: [number, number];
  inwards: Vec3;
}

/**
 * Parts a solid where it touches itself along an edge or at a point, by up to `gap`. A copy of the vertex would do for
 * an indexed file, but STL knows only positions. The skin must be free of crossings. Undefined if it is manifold.
 */
export async function partPinches(job: Job, skin: Skin, gap: number): Promise<Skin | undefined> {
  const { positions, indices } = skin;
  const nextOnEdge = await linkSides(job, indices, skin.isTouched.length);
  const fans = new DisjointSets(indices.length);
  const join = (side: number, twin: number): void => {
    fans.join(side, nextCorner(twin));
    fans.join(nextCorner(side), twin);
  };
  const junctions: Wedge[][] = [];
  for (let side = 0; side < indices.length; side++) {
    if (!standsForEdge({ nextOnEdge }, side)) continue;
    if (nextOnEdge[nextOnEdge[side]] === side) join(side, nextOnEdge[side]);
    else junctions.push(wedgesRound(skin, nextOnEdge, side));
  }
  for (const { sides } of junctions.flat()) join(...sides);
  const fanOf = fans.roots();
  const fanCounts = new Uint32Array(skin.isTouched.length);
  for (let corner = 0; corner < indices.length; corner++) if (fanOf[corner] === corner) fanCounts[indices[corner]]++;
  if (junctions.length === 0 && fanCounts.every((count) => count < 2)) return undefined;

  // Each fan's point moves along the fan's mean direction, so of two cones, one in the other, the narrower moves more.
  const moves = new Map<number, { sum: Vec3; angle: number }>();
  for (let corner = 0; corner < indices.length; corner++) {
    if (fanCounts[indices[corner]] < 2) continue;
    const [one, other] = [nextCorner(corner), previousCorner(corner)].map((to) =>
      normalize(subtract(vectorAt(positions, indices[to]), vectorAt(positions, indices[corner]))),
    );
    const angle = Math.atan2(length(cross(one, other)), dot(one, other));
    const { sum, angle: before } = moves.get(fanOf[corner]) ?? { sum: [0, 0, 0], angle: 0 };
    moves.set(fanOf[corner], {
      sum: add(sum, scale(add(one, other), Math.tan(Math.min(angle, 3) / 2))),
      angle: before + angle,
    });
  }
  const added: number[] = [];
  const addPoint = (place: Vec3): number => fanCounts.length + added.push(...place) / 3 - 1;
  const pointOfFan = new Map<number, number>();
  for (const [fan, { sum, angle }] of moves)
    pointOfFan.set(fan, addPoint(add(vectorAt(positions, indices[fan]), scale(sum, gap / angle))));
  const parted = indices.map((point, corner) =>
    fanCounts[point] < 2 ? point : (pointOfFan.get(fanOf[corner]) ?? point),
  );

  // Wedges that still have both ends in common each get a point of their own in the middle.
  const isCut = new Uint8Array(skin.faces.length);
  const [corners, faces]: number[][] = [[], []];
  const isTouched = new Uint8Array(fanCounts.length);
  for (const wedges of junctions) {
    const ends = wedges.map(({ sides: [side] }) => `${parted[side]} ${parted[nextCorner(side)]}`);
    for (const [at, { sides, inwards }] of wedges.entries()) {
      if (ends.indexOf(ends[at]) === ends.lastIndexOf(ends[at]) || sides.some((side) => isCut[triangleOf(side)]))
        continue;
      const [from, to] = sides.map((side) => vectorAt(positions, indices[side]));
      const middle = addPoint(add(scale(add(from, to), 0.5), scale(inwards, gap)));
      for (const side of sides) {
        const apex = parted[previousCorner(side)];
        isCut[triangleOf(side)] = 1;
        corners.push(parted[side], middle, apex, middle, parted[nextCorner(side)], apex);
        faces.push(skin.faces[triangleOf(side)], skin.faces[triangleOf(side)]);
      }
    }
  }
  return withTriangles(withPoints({ ...skin, indices: parted, isTouched }, added), isCut, corners, faces);
}

function wedgesRound({ positions, indices }: Skin, nextOnEdge: Int32Array, first: number): Wedge[] {
  const start = vectorAt(positions, indices[first]);
  const towards = (corner: number): Vec3 => subtract(vectorAt(positions, indices[corner]), start);
  const along = normalize(towards(nextCorner(first)));
  const v = normalize(cross(along, towards(previousCorner(first))));
  const u = cross(v, along);
  const ring: { side: number; angle: number }[] = [];
  for (let side = first; ring.length === 0 || side !== first; side = nextOnEdge[side]) {
    const apex = towards(previousCorner(side));
    ring.push({ side, angle: Math.atan2(dot(apex, v), dot(apex, u)) });
  }
  ring.sort((a, b) => a.angle - b.angle);
  // A triangle that runs along the edge faces the way in which the angle grows, so its solid is on the other side.
  return ring.flatMap(({ side, angle }, at): Wedge[] => {
    const before = ring[(at + ring.length - 1) % ring.length];
    if (indices[side] !== indices[first] || indices[before.side] === indices[first]) return [];
    const middle = (angle + before.angle) / 2 - (at === 0 ? Math.PI : 0);
    return [{ sides: [side, before.side], inwards: add(scale(u, Math.cos(middle)), scale(v, Math.sin(middle))) }];
  });
}
