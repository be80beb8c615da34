import { BudgetError, InputError } from '../../core/errors.ts';
import { byteSize } from '../../core/wording.ts';
import { length, normalize, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { VertexWelder } from '../../geometry/weld.ts';
import { Brackets, type Crossings, findCrossings } from './crossings.ts';
import type { Extraction } from './extract.ts';
import type { AngleGap } from './level.ts';

/** A stride inwards is this fraction of the distance that the gap suggests, and at most this fraction of the reach. */
const [CAUTION, LONGEST_STRIDE] = [0.7, 1 / 8];
const RAY_BYTES = 256;

/** Where each ray from `origin` last leaves the surface. A point is NaN if its ray is never inside. */
export async function outermostCrossings(
  level: AngleGap,
  origin: Vec3,
  directions: Float64Array,
  leastStride: number,
): Promise<Crossings> {
  const count = directions.length / 3;
  const reach = 1.001 * level.reach + length(subtract(origin, level.centre));
  const [outer, inner] = [new Float64Array(count).fill(reach), new Float64Array(count).fill(reach)];
  const ends = new Float64Array(2 * count).fill(1);
  const met: number[] = [];
  for (let open = Array.from({ length: count }, (_, ray) => ray); open.length > 0; ) {
    const tries = new Float64Array(3 * open.length);
    for (const [place, ray] of open.entries()) {
      for (let axis = 0; axis < 3; axis++)
        tries[3 * place + axis] = origin[axis] + inner[ray] * directions[3 * ray + axis];
    }
    const gaps = await level.gapsAt(tries, 'Searching', 1 - open.length / count, 0);
    open = open.filter((ray, place) => {
      const gap = gaps[place];
      ends[2 * ray + (gap < 0 ? 0 : 1)] = gap;
      if (gap < 0) met.push(ray);
      if (gap < 0 || inner[ray] === 0) return false;
      const stride = Math.min((CAUTION * inner[ray] * gap) / (1 + gap), LONGEST_STRIDE * reach);
      outer[ray] = inner[ray];
      inner[ray] = Math.max(0, inner[ray] - Math.max(stride, leastStride));
      return true;
    });
  }
  const segments = new Brackets(met.length);
  for (const [segment, ray] of met.entries()) {
    segments.gaps.set([ends[2 * ray], ends[2 * ray + 1]], 2 * segment);
    for (let axis = 0; axis < 3; axis++) {
      segments.starts[3 * segment + axis] = origin[axis] + inner[ray] * directions[3 * ray + axis];
      segments.spans[3 * segment + axis] = (outer[ray] - inner[ray]) * directions[3 * ray + axis];
    }
  }
  const found = await findCrossings(level, segments);
  const [points, isFound] = [new Float32Array(3 * count).fill(Number.NaN), new Uint8Array(count)];
  for (const [segment, ray] of met.entries()) {
    points.set(vectorAt(found.points, segment), 3 * ray);
    isFound[ray] = found.isFound[segment];
  }
  return { points, isFound };
}

/** A sphere of rays from the centre, about a step apart where they meet the surface. */
export async function searchByRays(level: AngleGap, step: number): Promise<Extraction> {
  const cast = async (cuts: number): Promise<Extraction> => {
    const bytes = RAY_BYTES * 6 * cuts * cuts;
    if (bytes > level.job.memoryBudget)
      throw new BudgetError(`this step needs over ${byteSize(bytes)}; take a larger step or raise the memory budget`);
    const { directions, indices } = sphereOfDirections(cuts);
    const { points, isFound } = await outermostCrossings(level, level.centre, directions, step);
    if (points.some(Number.isNaN))
      throw new InputError(
        "the surface does not enclose the object's centre, so rays cannot find it; use another search",
      );
    return { positions: points, indices, misses: isFound.reduce((sum, found) => sum + 1 - found, 0) };
  };
  const { positions: pilots } = await cast(2);
  let meanDistance = 0;
  for (let ray = 0; 3 * ray < pilots.length; ray++)
    meanDistance += (3 * length(subtract(vectorAt(pilots, ray), level.centre))) / pilots.length;
  return cast(Math.ceil(((Math.PI / 2) * meanDistance) / step));
}

/** A cube whose sides are cut at equal angles, facing outwards. */
export function sphereOfDirections(cuts: number): { directions: Float64Array; indices: Uint32Array } {
  const welder = new VertexWelder(6 * cuts * cuts + 2);
  const indices = new Uint32Array(36 * cuts * cuts);
  for (let side = 0, at = 0; side < 6; side++) {
    const [axis, isHigh] = [side >> 1, side & 1];
    const vertex = (u: number, v: number): number => {
      const place: Vec3 = [isHigh * cuts, isHigh * cuts, isHigh * cuts];
      place[(axis + 2 - isHigh) % 3] = u;
      place[(axis + 1 + isHigh) % 3] = v;
      return welder.indexOf(...place);
    };
    for (let u = 0; u < cuts; u++) {
      for (let v = 0; v < cuts; v++, at += 6) {
        const [low, high] = [vertex(u, v), vertex(u + 1, v + 1)];
        indices.set([low, vertex(u + 1, v), high, low, high, vertex(u, v + 1)], at);
      }
    }
  }
  const directions = welder.points.map((index) => Math.tan((Math.PI / 2) * (index / cuts - 0.5)));
  for (let ray = 0; 3 * ray < directions.length; ray++) directions.set(normalize(vectorAt(directions, ray)), 3 * ray);
  return { directions, indices };
}
