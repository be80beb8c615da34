import { spokesOf } from '../../geometry/spokes.ts';
import { add, length, normalize, scale, subtract, type Vec3, vec3 } from '../../geometry/vector.ts';
import { copyToHeap } from '../../parallel/simd.ts';
import { type FineSolid, MARGIN } from './fine-solid.ts';
import type { SolidVoxels } from './solid/volume.ts';

/** In cells. Where the solid is deeper, nodes a cell apart are enough, and the cells hide no crease. */
const THIN_DEPTH = 4;
/** In nodes: the longest way round a crease. */
const MAX_DETOUR = 16;
/** In cells: how far a node may lie from the true middle, and an end from its true place. */
const PLAY = 1.25;
/** In fine voxels. The largest ball between the centres outside a round wall is about this much larger than the wall. */
const WALL_INSET = 0.15;
const EASING_ROUNDS = 4;
/** A curve ends where its radius starts to fall faster than this. */
const END_SLOPE = 0.33;

const gapOf = (a: Vec3, b: Vec3): number => length(subtract(a, b));

/** Measures against the fine voxels what was found in the cells. Points and lengths are in cells. */
export class Wall {
  constructor(
    private readonly fine: FineSolid,
    private readonly volume: SolidVoxels,
  ) {
    const { starts, ends, dims } = fine.runs;
    const addresses = [starts, ends].map((words) => copyToHeap(volume.shared.heap, words).byteOffset);
    volume.loops.setRuns(...addresses, dims[1], dims[2]);
  }

  radiusAt(point: Vec3): number {
    const { factor } = this.fine;
    const [x, y, z] = this.inFine(point);
    const clearance = this.volume.loops.clearanceAt(x, y, z, factor * this.volume.depthAt(point));
    // A part that is thinner still is one fine voxel wide.
    return Math.max(0.5, clearance - WALL_INSET) / factor;
  }

  /**
   * A curve moved to the middle of the true solid, with nodes no farther apart than its radius, so
   * that no narrowing falls between two. A free end is cut back out of its cap; any other stays where it is.
   */
  fit(line: readonly Vec3[], [isFirstFree, isLastFree]: [boolean, boolean]): Vec3[] {
    const last = line.length - 1;
    const points = line.map((point, at) => {
      if ((at === 0 && !isFirstFree) || (at === last && !isLastFree)) return point;
      const along = subtract(line[Math.min(last, at + 2)], line[Math.max(0, at - 2)]);
      return length(along) > 0 ? this.centred(point, normalize(along)) : point;
    });
    for (let at = 1; at + 1 < last; at++) this.leadRoundCrease(points, at);
    let smooth = points;
    for (let round = 0; round < EASING_ROUNDS; round++) smooth = this.eased(smooth, line);
    if (isFirstFree) smooth = this.outOfCap(smooth);
    if (isLastFree) smooth = this.outOfCap(smooth.toReversed()).toReversed();
    return smooth.flatMap((point, at) => (at === 0 ? [point] : this.stepsTo(smooth[at - 1], point)));
  }

  /** A junction or a lone node, moved to the deepest place nearby. */
  fitPoint(point: Vec3): Vec3 {
    const ways = [0, 1, 2].flatMap((axis) => [-1, 1].map((sign) => vec3((other) => (other === axis ? sign : 0))));
    return this.climbed(point, ways);
  }

  private centred(point: Vec3, tangent: Vec3, play = PLAY): Vec3 {
    const spoke = spokesOf(tangent);
    return this.climbed(
      point,
      [0, 1, 2, 3, 4, 5].map((sixth) => spoke((Math.PI * sixth) / 3)),
      play,
    );
  }

  /** A pattern search for the largest inscribed ball. */
  private climbed(start: Vec3, ways: Vec3[], play = PLAY): Vec3 {
    const { factor } = this.fine;
    let point = this.inSolid(start);
    let radius = this.radiusAt(point);
    for (let step = 0.5; step * factor > 0.2; ) {
      const from = point;
      for (const way of ways) {
        const moved = add(from, scale(way, step));
        const room = gapOf(moved, start) > play ? 0 : this.radiusAt(moved);
        if (room > radius + 0.1 * step) [point, radius] = [moved, room];
      }
      if (point === from) step /= 2;
    }
    return point;
  }

  /** The point itself, or else the nearest fine voxel's centre. */
  private inSolid(point: Vec3): Vec3 {
    const { runs, factor } = this.fine;
    const place = this.inFine(point);
    if (runs.has(place)) return point;
    const reach = Math.ceil(PLAY * factor);
    const [x, y, z] = place.map(Math.round);
    let [nearest, least] = [point, Infinity];
    for (let k = z - reach; k <= z + reach; k++) {
      for (let j = y - reach; j <= y + reach; j++) {
        for (let i = x - reach, bits = runs.bitsAt(i, j, k, 2 * reach + 1); bits !== 0; bits >>= 1, i++) {
          const shift = subtract([i, j, k], place);
          if (bits & 1 && length(shift) < least)
            [nearest, least] = [add(point, scale(shift, 1 / factor)), length(shift)];
        }
      }
    }
    return nearest;
  }

  /** Evens out how far the nodes have moved from `line`, wherever that costs little of their radius. */
  private eased(points: Vec3[], line: readonly Vec3[]): Vec3[] {
    const shifts = points.map((point, at) => subtract(point, line[at]));
    return points.map((point, at) => {
      if (at === 0 || at === points.length - 1) return point;
      const shift = scale(add(add(shifts[at - 1], shifts[at + 1]), scale(shifts[at], 2)), 0.25);
      const moved = add(line[at], shift);
      const isSafe = this.volume.depthAt(point) > THIN_DEPTH || this.radiusAt(moved) > 0.96 * this.radiusAt(point);
      return isSafe ? moved : point;
    });
  }

  /** The least radius along an edge, its ends included. */
  private roomAlong(from: Vec3, to: Vec3): number {
    const way = subtract(to, from);
    return Math.min(...[0, 0.25, 0.5, 0.75, 1].map((fraction) => this.radiusAt(add(from, scale(way, fraction)))));
  }

  /**
   * Where a thin branch leaves at a slant, the cells fill the crease beside it and the edge after node `at` may cut
   * across. The nodes on the thicker side are then led on inside the branch, until the way back to them is clear.
   */
  private leadRoundCrease(points: Vec3[], at: number): void {
    if (Math.min(this.volume.depthAt(points[at]), this.volume.depthAt(points[at + 1])) > THIN_DEPTH) return;
    const radii = [this.radiusAt(points[at]), this.radiusAt(points[at + 1])];
    const enough = 0.8 * Math.min(...radii);
    const room = this.roomAlong(points[at], points[at + 1]);
    if (room >= enough) return;
    let best = { room: 1.2 * room, first: at, step: 1, detour: [] as Vec3[] };
    for (const [first, step] of [
      [at, 1],
      [at + 1, -1],
    ]) {
      const way = subtract(points[first], points[first - step * 3] ?? points[first - step]);
      if (length(way) === 0) continue;
      const detour: Vec3[] = [];
      let [from, least] = [points[first], Infinity];
      for (let next = first + 2 * step; points[next] && detour.length < MAX_DETOUR && least > best.room; next += step) {
        const ahead = this.centred(add(from, normalize(way)), normalize(way), 0.5);
        least = Math.min(least, this.roomAlong(from, ahead));
        detour.push(ahead);
        from = ahead;
        const whole = Math.min(least, this.roomAlong(ahead, points[next]));
        if (whole > 1.05 * best.room) best = { room: whole, first, step, detour: [...detour] };
        if (whole >= enough / 0.8) break;
      }
    }
    for (const [index, point] of best.detour.entries()) points[best.first + best.step * (index + 1)] = point;
  }

  private outOfCap(points: Vec3[]): Vec3[] {
    let first = 0;
    for (; first < 2 * PLAY && first + 2 < points.length; first++) {
      const [end, next] = [points[first], points[first + 1]];
      const [radius, nextRadius] = [this.radiusAt(end), this.radiusAt(next)];
      if (nextRadius - radius < END_SLOPE * Math.min(gapOf(end, next), nextRadius / 2)) break;
    }
    return points.slice(first);
  }

  /** The nodes after `from`, as far as `to`. */
  private stepsTo(from: Vec3, to: Vec3): Vec3[] {
    if (this.volume.depthAt(to) > THIN_DEPTH) return [to];
    const way = subtract(to, from);
    const count = Math.ceil(length(way) / Math.min(this.radiusAt(from), this.radiusAt(to)));
    const between = Array.from({ length: Math.max(0, count - 1) }, (_, at) => add(from, scale(way, (at + 1) / count)));
    return [...between.map((point) => this.centred(point, normalize(way))), to];
  }

  private inFine(point: Vec3): Vec3 {
    return vec3((axis) => (point[axis] + 0.5 - MARGIN) * this.fine.factor - 0.5);
  }
}
