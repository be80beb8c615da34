import type { Job } from '../../core/job.ts';
import { add, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { Bearing, CameraStation, Stage } from './stage.ts';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const CANDIDATES_PER_VIEW = 16;
const LEAST_CANDIDATES = 400;
/** Candidates are added until enough are above the floor, but never more than this many times as many. */
const MAX_OVERSAMPLING = 8;
const RELAXATIONS = 8;

/** Picks views far from one another among many on the surface, then moves each to the middle of its neighbourhood. */
export async function spread(job: Job, stage: Stage, count: number): Promise<Bearing[]> {
  const wanted = Math.max(LEAST_CANDIDATES, CANDIDATES_PER_VIEW * count);
  let candidates = await candidatesOf(stage, wanted);
  if (2 * candidates.length < wanted)
    candidates = await candidatesOf(stage, Math.ceil(wanted * Math.min(MAX_OVERSAMPLING, wanted / candidates.length)));
  let chosen = farthestApart(candidates, Math.min(count, candidates.length));
  for (let round = 0; round < RELAXATIONS; round++) {
    await job.advance('Spreading views', round / RELAXATIONS);
    chosen = relaxed(candidates, chosen, stage.limits.target);
  }
  return inWalkingOrder(chosen);
}

/** A Fibonacci lattice on a band of elevations. */
export function evenBearings(count: number, minElevation: number, maxElevation: number): Bearing[] {
  const [low, high] = [minElevation, maxElevation].map(Math.sin);
  return Array.from({ length: count }, (_, at) => ({
    azimuth: (at * GOLDEN_ANGLE) % (2 * Math.PI),
    elevation: Math.asin(low + ((at + 0.5) / count) * (high - low)),
  }));
}

async function candidatesOf(stage: Stage, count: number): Promise<CameraStation[]> {
  const bearings = evenBearings(count, stage.limits.minElevation, stage.limits.maxElevation);
  return (await stage.viewpoints(bearings)).filter((view): view is CameraStation => stage.isClear(view));
}

function squaredDistance(a: Vec3, b: Vec3): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
}

function nearestTo(point: Vec3, views: readonly CameraStation[]): number {
  let [nearest, least] = [0, Infinity];
  for (let at = 0; at < views.length; at++) {
    const distance = squaredDistance(views[at].position, point);
    if (distance < least) [nearest, least] = [at, distance];
  }
  return nearest;
}

function farthestApart(candidates: readonly CameraStation[], count: number): CameraStation[] {
  const distances = new Float64Array(candidates.length).fill(Infinity);
  const chosen: CameraStation[] = [];
  for (let farthest = 0; chosen.length < count; ) {
    const { position } = candidates[farthest];
    chosen.push(candidates[farthest]);
    farthest = 0;
    for (let at = 0; at < candidates.length; at++) {
      distances[at] = Math.min(distances[at], squaredDistance(candidates[at].position, position));
      if (distances[at] > distances[farthest]) farthest = at;
    }
  }
  return chosen;
}

/** One round of Lloyd's method. A candidate stands for an area that grows with the square of its distance. */
function relaxed(
  candidates: readonly CameraStation[],
  chosen: readonly CameraStation[],
  target: Vec3,
): CameraStation[] {
  const neighbourhoods = chosen.map((): CameraStation[] => []);
  for (const candidate of candidates) neighbourhoods[nearestTo(candidate.position, chosen)].push(candidate);
  return neighbourhoods.map((members, at) => {
    let [moment, area]: [Vec3, number] = [[0, 0, 0], 0];
    for (const { position } of members) {
      const weight = length(subtract(position, target)) ** 2;
      [moment, area] = [add(moment, scale(position, weight)), area + weight];
    }
    return members[nearestTo(scale(moment, 1 / area), members)] ?? chosen[at];
  });
}

/** Band by band from the bottom, each once round, so that a person or a drone can take them in turn. */
function inWalkingOrder(views: readonly CameraStation[]): CameraStation[] {
  const rising = views.toSorted((a, b) => a.elevation - b.elevation);
  if (rising.length === 0) return rising;
  const [low, high] = [rising[0].elevation, rising[rising.length - 1].elevation];
  const spacing = Math.sqrt((2 * Math.PI * (Math.sin(high) - Math.sin(low))) / views.length) || 1;
  const bandOf = ({ elevation }: CameraStation): number => Math.floor((elevation - low) / spacing);
  return rising.sort((a, b) => bandOf(a) - bandOf(b) || a.azimuth - b.azimuth);
}
