import type { Job } from '../../core/job.ts';
import { closest, distanceToTriangle } from '../../geometry/distance/closest-point.ts';
import { add, dot, normalize, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Bvh } from '../spatial/bvh.ts';

const MAX_ROUNDS = 24;

/** A place on the inner surface, with its nearest triangle of the outer one and the squared distance to that. */
interface Sample {
  place: Vec3;
  triangle: number;
  squared: number;
}

/**
 * Moves the points of an inner surface, in place, until all of each triangle lies at least `depth` from the outer one.
 * Returns the least depth that it can vouch for, which is less only where there was no room. A squared distance less
 * the squared position is concave, so the depths at a triangle's corners bound those within it; triangles are halved
 * until that settles it. The searches number about twice the area over `depth` times `slack`.
 */
export async function keepDepth(
  job: Job,
  { points, indices }: { points: Float64Array; indices: Uint32Array },
  outer: Bvh,
  depth: number,
  slack: number,
): Promise<number> {
  let isMoved = new Uint8Array(points.length / 3).fill(1);
  const corners: Sample[] = [];
  for (let round = 0; ; round++) {
    for (let point = 0; point < isMoved.length; point++)
      if (isMoved[point]) corners[point] = sampleAt(outer, vectorAt(points, point), corners[point - 1]?.triangle);
    const moves = new Map<number, Vec3>();
    let least = Infinity;
    for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
      const [a, b, c] = vectorAt(indices, triangle);
      if (!isMoved[a] && !isMoved[b] && !isMoved[c]) continue;
      await job.advance('Checking the wall', (3 * triangle) / indices.length);
      const worst = shallowest(outer, [corners[a], corners[b], corners[c]], depth + slack / 2, slack / 2);
      if (!worst) continue;
      const [inwards, found] = [awayFrom(outer, worst), Math.sqrt(worst.squared)];
      least = Math.min(least, found - slack / 2);
      for (const point of [a, b, c]) {
        const move = moves.get(point) ?? [0, 0, 0];
        const lack = depth + slack - found - dot(move, inwards);
        moves.set(point, lack > 0 ? add(move, scale(inwards, lack)) : move);
      }
    }
    if (moves.size === 0 || round === MAX_ROUNDS) return Math.min(depth, least);
    isMoved = new Uint8Array(isMoved.length);
    for (const [point, move] of moves) {
      points.set(add(vectorAt(points, point), move), 3 * point);
      isMoved[point] = 1;
    }
  }
}

function sampleAt(outer: Bvh, place: Vec3, hint?: number): Sample {
  return { place, triangle: outer.nearest(place[0], place[1], place[2], hint), squared: outer.distanceSquared };
}

/** The shallowest place on a triangle, to within `accuracy`, if any is shallower than `limit`. Branch and bound. */
function shallowest(outer: Bvh, corners: Sample[], limit: number, accuracy: number): Sample | undefined {
  let worst: Sample | undefined;
  let bar = limit;
  const note = (sample: Sample): void => {
    if (sample.squared < bar ** 2) [worst, bar] = [sample, Math.sqrt(sample.squared)];
  };
  const gap = ({ place: p }: Sample, { place: q }: Sample): number =>
    (p[0] - q[0]) ** 2 + (p[1] - q[1]) ** 2 + (p[2] - q[2]) ** 2;
  const search = (a: Sample, b: Sample, c: Sample): void => {
    const [ab, bc, ca] = [gap(a, b), gap(b, c), gap(c, a)];
    if (ab < bc || ab < ca) {
      search(b, c, a);
      return;
    }
    // The least ball round a triangle with an obtuse corner has its longest side for a diameter.
    const radiusSquared = ab >= bc + ca ? ab / 4 : ab / 3;
    if (bar <= accuracy || Math.min(a.squared, b.squared, c.squared) - radiusSquared >= (bar - accuracy) ** 2) return;
    const middle = sampleAt(outer, scale(add(a.place, b.place), 0.5), a.triangle);
    note(middle);
    search(a, middle, c);
    search(middle, b, c);
  };
  corners.forEach(note);
  search(corners[0], corners[1], corners[2]);
  return worst;
}

function awayFrom({ surface }: Bvh, { place, triangle }: Sample): Vec3 {
  distanceToTriangle(surface, triangle, ...place);
  const [a, b, c] = vectorAt(surface.indices, triangle).map((vertex) => vectorAt(surface.positions, vertex));
  const foot = add(a, add(scale(subtract(b, a), closest.s), scale(subtract(c, a), closest.t)));
  return normalize(subtract(place, foot));
}
