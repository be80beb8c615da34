import type { Surface } from '../../geometry/distance/closest-point.ts';
import { surfaceRecord } from './heap-tree.ts';
import { at, type DecimateSpace, LIGHT_GRAIN } from './space.ts';

/** A surface's areas, and points that are spread evenly by them. It lasts as long as the scope that it is made in. */
export class AreaSampler {
  readonly areas: Float32Array;
  private readonly record: Uint32Array;
  /** The area before each range of triangles, and then the whole. */
  private readonly before: Float64Array;

  private constructor(
    private readonly space: DecimateSpace,
    surface: Surface,
  ) {
    this.record = surfaceRecord(space, surface);
    this.areas = space.room(Float32Array, surface.indices.length / 3);
    this.before = space.room(Float64Array, 1 + Math.ceil(this.areas.length / LIGHT_GRAIN)).fill(0);
  }

  /** Triangles under `leastArea` count as having none. */
  static async of(space: DecimateSpace, surface: Surface, leastArea = 0): Promise<AreaSampler> {
    const sampler = new AreaSampler(space, surface);
    const { record, areas, before } = sampler;
    const sums = await space.inParallel('findAreas', areas.length, LIGHT_GRAIN, at(record), at(areas), leastArea);
    for (const [range, sum] of sums.entries()) before[range + 1] = before[range] + sum;
    return sampler;
  }

  get area(): number {
    return this.before[this.before.length - 1];
  }

  /** Fills `points`, and any `triangles` with the one that each lies on. Both are in the heap. There must be some area. */
  async place(points: Float32Array, triangles?: Uint32Array): Promise<Float32Array> {
    const { space, record, areas, before } = this;
    const count = points.length / 3;
    const rest = [at(before), LIGHT_GRAIN, count / this.area, count, at(points), at(triangles)] as const;
    if (count > 0) await space.inParallel('placeSamples', areas.length, LIGHT_GRAIN, at(record), at(areas), ...rest);
    return points;
  }
}
