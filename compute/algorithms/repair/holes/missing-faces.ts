import type { Job } from '../../../core/job.ts';
import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { normalOn } from '../../../geometry/topology/triangles.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../../geometry/vector.ts';
import { Bvh } from '../../spatial/bvh.ts';
import { encircles, nearestOnRim, type Rim, rimOf, rimSamples } from './rim.ts';
import { spanFace, spanWall } from './span-rims.ts';

/** As a fraction of the mesh's diagonal: borders that lie closer are the two sides of a crack. */
export const CRACK_REACH = 2 ** -7;
/** Only the rims with the most edges are paired, which bounds the search. */
const MAX_RIMS = 4096;
const SAMPLES = 12;
/** As fractions of a rim's radius: how far the rim may stray from a plane, or from another rim's axis, and still be drawn so. */
const PLANE_TOLERANCE = 0.01;
const AXIS_TOLERANCE = 0.05;
/** The area over that of a circle of the same perimeter. A square has 0.79 and a hexagon 0.91. */
const ROUND = 0.85;
/** In its own radii, how far an uneven rim may lie from the face around it. Further off it is just a pit in a scan. */
const MAX_UNEVEN_GAP = 3;
/** A sunken face of more than this, times the area of separate caps, is a blind hole over another opening. */
const MAX_SUNKEN_AREA = 1.5;
/** The room that a rung needs away from its ends, as a fraction of its length. */
const CLEARANCE = 2e-4;

/** One face that several rims bound. */
export interface MissingFace {
  loops: number[][];
  /** Corners number the loops' points in turn. Undefined where the rims cross, so that no face fits them. */
  triangles: Vec3[] | undefined;
}

/** The mean direction in which the surface runs as it reaches a rim: along the rim's normal, and towards its middle. */
type Lip = { axial: number; inward: number };
type Opening = Rim & { loop: number[]; lip?: Lip };

interface Pair {
  /** The larger rim. */
  outer: Opening;
  inner: Opening;
  /** From the outer's plane to the inner's centre, along the outer's normal. */
  gap: number;
  isCoaxial: boolean;
  isNested: boolean;
}

/**
 * Finds the border loops that belong to one missing face, where a cap on each would seal a bore: a face with the
 * mouths of bores in it, or the wall between two rims on one axis. Rims are paired by their shapes, by the way in
 * which the surface reaches each, and by nothing lying between them. `surface` must agree with the loops' direction.
 */
export async function missingFaces(
  job: Job,
  surface: Surface,
  loops: number[][],
  cornersOf: (loop: number[]) => Vec3[],
  diagonal: () => number,
): Promise<MissingFace[]> {
  if (loops.length < 2) return [];
  const rims: Opening[] = loops
    .toSorted((a, b) => b.length - a.length)
    .slice(0, MAX_RIMS)
    .map((loop) => ({ ...rimOf(cornersOf(loop)), loop }))
    .filter(({ area, perimeter }) => area > 1e-6 * perimeter ** 2)
    .sort((a, b) => b.area - a.area);
  const pairs: Pair[] = [];
  for (const [place, inner] of rims.entries()) {
    await job.advance('Closing holes', 0);
    for (let larger = 0; larger < place && inner.corners.length > 3; larger++) {
      const pair = dot(rims[larger].normal, inner.normal) < -0.5 && pairOf(rims[larger], inner);
      if (pair) pairs.push(pair);
    }
  }
  if (pairs.length === 0) return [];

  const bvh = new Bvh(trianglesNear(surface, pairs));
  const nested = new Map<Opening, Opening[]>(pairs.map(({ outer }) => [outer, []]));
  for (const { outer, inner, isNested } of pairs) if (isNested) nested.get(outer)?.push(inner);
  const faces = new Map<Opening, { inners: Opening[]; isWall: boolean }>();
  const taken = new Set<Opening>();
  const widthOf = ({ outer, inner, gap }: Pair): number => Math.hypot(gap, outer.radius - inner.radius);
  // Rings within rings pair off from the outside in, and each rim takes the nearest that fits.
  for (const pair of pairs.sort((a, b) => b.inner.area - a.inner.area || widthOf(a) - widthOf(b))) {
    await job.advance('Closing holes', 0);
    const { outer, inner } = pair;
    const face = faces.get(outer);
    if (taken.has(inner) || taken.has(outer) || faces.has(inner) || face?.isWall) continue;
    const lips = [outer, inner].map((rim) => (rim.lip ??= lipOf(bvh, rim)));
    const isRing = isRingBetween(pair, lips) && !face?.inners.some((other) => overlap(outer, other, inner));
    if (!isRing && (face || !isWallBetween(pair, lips))) continue;
    const mouths = isRing ? (nested.get(outer) ?? []) : [];
    if (!isClear(bvh, pair, mouths) || [outer, inner].some((rim) => isCrack(rim, rims, pair, diagonal()))) continue;
    faces.set(outer, { inners: [...(face?.inners ?? []), inner], isWall: !isRing });
    taken.add(inner);
  }
  return [...faces].map(([outer, { inners, isWall }]) => ({
    loops: [outer, ...inners].map(({ loop }) => loop),
    triangles: isWall ? spanWall(outer, inners[0]) : spanFace(outer, inners),
  }));
}

function isFlat({ warp, radius }: Rim): boolean {
  return warp <= PLANE_TOLERANCE * radius;
}

function pairOf(outer: Opening, inner: Opening): Pair | undefined {
  const offset = subtract(inner.centre, outer.centre);
  const gap = dot(offset, outer.normal);
  const aside = Math.sqrt(Math.max(0, dot(offset, offset) - gap ** 2));
  if (aside > outer.reach) return undefined;
  const areFlat = isFlat(outer) && isFlat(inner);
  const isCoaxial = areFlat && aside <= AXIS_TOLERANCE * outer.radius && dot(outer.normal, inner.normal) < -0.99;
  const isDrawn = isCoaxial || (isFlat(inner) && inner.corners.length >= 6);
  const isNested =
    (isDrawn || Math.abs(gap) <= MAX_UNEVEN_GAP * inner.radius + outer.warp) &&
    inner.area < 0.999 * outer.area &&
    encircles(
      outer,
      rimSamples(inner, SAMPLES).map(({ point }) => point),
    );
  return isCoaxial || isNested ? { outer, inner, gap, isCoaxial, isNested } : undefined;
}

/** How far the surface at each rim heads for the other rim's plane, from -1 to 1. */
function approaches({ gap }: Pair, [outer, inner]: Lip[]): [number, number] {
  return [Math.sign(gap) * outer.axial, Math.sign(gap) * inner.axial];
}

function isRingBetween(pair: Pair, lips: Lip[]): boolean {
  const { outer, inner, gap, isNested } = pair;
  // An outer rim with the surface inside it is a sheet's outline. An inner one with the surface round it is a hole.
  const isMouth = Math.abs(lips[1].axial) > (isFlat(inner) ? 0.5 : 0.8) || lips[1].inward < -0.7;
  if (!isNested || lips[0].inward < -0.9 || !isMouth) return false;
  const [fromOuter, fromInner] = approaches(pair, lips);
  const slope = Math.max(0, Math.abs(gap) - outer.warp) / (outer.radius - inner.radius);
  // The two ends of a bottle face away from each other.
  if (fromOuter < -0.3 && fromInner < -0.3) return slope < 0.02;
  const standsOut = fromOuter > 0.3 && fromInner < -0.3;
  return standsOut || (outer.area - inner.area) * Math.hypot(1, slope) <= MAX_SUNKEN_AREA * (outer.area + inner.area);
}

function isWallBetween(pair: Pair, lips: Lip[]): boolean {
  const { outer, inner, isCoaxial } = pair;
  const [least, most] = approaches(pair, lips).sort((a, b) => a - b);
  const areEqual = inner.area > 0.95 * outer.area;
  // Not the two ends of a pipe, the ends of two pipes, or the poles of a ball.
  if (!isCoaxial || least > 0.9 || most < -0.05 || least < (areEqual ? -0.5 : -0.05)) return false;
  const areRound = [outer, inner].every(({ area, perimeter }) => 4 * Math.PI * area > ROUND * perimeter ** 2);
  return areRound || (areEqual && lips.some(({ inward }) => inward < -0.7));
}

function overlap({ normal }: Rim, one: Rim, other: Rim): boolean {
  const isNear = length(cross(subtract(one.centre, other.centre), normal)) < one.reach + other.reach;
  return isNear && rimSamples(other, SAMPLES).some(({ point }) => encircles({ ...one, normal }, [point]));
}

function lipOf(bvh: Bvh, rim: Rim): Lip {
  const { positions, indices } = bvh.surface;
  const lip = { axial: 0, inward: 0 };
  for (const { point, along } of rimSamples(rim, SAMPLES)) {
    const onwards = normalize(cross(along, normalOn(positions, ...vectorAt(indices, bvh.nearest(...point)))));
    lip.axial += (dot(onwards, rim.normal) || 0) / SAMPLES;
    lip.inward += (dot(onwards, cross(rim.normal, along)) || 0) / SAMPLES;
  }
  return lip;
}

/**
 * Whether most rungs from the inner rim to the outer neither cross the surface nor lie on it, by sphere tracing. They
 * may pass over the `mouths` of bores.
 */
function isClear(bvh: Bvh, { outer, inner }: Pair, mouths: Rim[]): boolean {
  const isOverMouth = (place: Vec3): boolean =>
    mouths.some(({ centre, reach }) => length(cross(subtract(place, centre), outer.normal)) < 1.01 * reach);
  const blocked = rimSamples(inner, SAMPLES).filter(({ point }) => {
    const rung = subtract(nearestOnRim(outer, point), point);
    for (let walked = 0.1, triangle = 0; walked < 0.9; ) {
      const place = add(point, scale(rung, walked));
      triangle = bvh.nearest(...place, triangle);
      const room = Math.sqrt(bvh.distanceSquared) / length(rung);
      if (!(room > CLEARANCE || isOverMouth(place))) return true;
      walked += room > CLEARANCE ? room : 1 / 64;
    }
    return false;
  });
  return 4 * blocked.length <= SAMPLES;
}

/** Whether other borders run beside most of a rim. */
function isCrack(rim: Rim, rims: Rim[], { outer, inner }: Pair, diagonal: number): boolean {
  const reach = Math.min(CRACK_REACH * diagonal, rim.radius / 4);
  const others = rims.filter(
    (other) =>
      other !== outer &&
      other !== inner &&
      length(subtract(other.centre, rim.centre)) < other.reach + rim.reach + reach,
  );
  const beside = rimSamples(rim, SAMPLES).filter(({ point }) =>
    others.some(
      (other) =>
        length(subtract(other.centre, point)) < other.reach + reach &&
        length(subtract(nearestOnRim(other, point), point)) < reach,
    ),
  );
  return 2 * beside.length > SAMPLES;
}

/** The triangles that reach into the box round all the pairs. */
function trianglesNear({ positions, indices }: Surface, pairs: Pair[]): Surface {
  const sides = new Uint8Array(positions.length / 3);
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (const { centre, reach } of pairs.flatMap(({ outer, inner }) => [outer, inner]))
      [low, high] = [Math.min(low, centre[axis] - 2 * reach), Math.max(high, centre[axis] + 2 * reach)];
    for (let vertex = 0; vertex < sides.length; vertex++) {
      const value = positions[3 * vertex + axis];
      sides[vertex] |= (Number(value < low) | (Number(value > high) << 1)) << (2 * axis);
    }
  }
  const near = new Uint32Array(indices.length);
  let end = 0;
  for (let at = 0; at < indices.length; at += 3) {
    if (sides[indices[at]] & sides[indices[at + 1]] & sides[indices[at + 2]]) continue;
    for (let k = 0; k < 3; k++) near[end++] = indices[at + k];
  }
  return { positions, indices: end > 0 ? near.subarray(0, end) : indices };
}
