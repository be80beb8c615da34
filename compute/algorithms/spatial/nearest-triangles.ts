import type { Job } from '../../core/job.ts';
import { distanceToTriangle, type Surface } from '../../geometry/distance/closest-point.ts';
import { Kernel, MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import type { GpuSession } from '../../gpu/session.ts';
import { Bvh } from './bvh.ts';
import bvhSource from './bvh.wgsl?raw';
import source from './nearest-triangles.wgsl?raw';
import { ORIENTED_WORDS } from './oriented-boxes.ts';

export const findNearest = new Kernel(bvhSource + source, 'findNearest');
const findNearestAmongSlivers = new Kernel(bvhSource + source, 'findNearestAmongSlivers');
const GROUP_SIZE = 64;
const RUN = 8;
export const TRIANGLE_WORDS = 12;
const BATCH_POINTS = 2 ** 20;
const CPU_BATCH_POINTS = 4096;

export type Advance = (fraction: number) => Promise<void>;

/** Finds the triangle of a surface that is nearest to each of many points. Coordinates should be scaled by `workingScale`. */
export class NearestTriangles {
  readonly bvh: Bvh;
  private buffers: Record<string, GPUBuffer> | undefined;
  private readonly pacer = new Pacer(32, MAX_GROUPS);

  /** A surface that is too large for the device, or for the budget, is searched on the CPU. */
  constructor(
    job: Job,
    private readonly session: GpuSession | undefined,
    surface: Surface,
  ) {
    this.bvh = new Bvh(surface);
    const bytes = 4 * TRIANGLE_WORDS * this.bvh.order.length;
    if (!session) return;
    const { boxes, oriented = { places: new Uint32Array(1), boxes: new Float32Array(ORIENTED_WORDS) } } = this.bvh;
    if (Math.max(bytes, oriented.boxes.byteLength) > session.gpu.maxBindingBytes) return;
    if (bytes + boxes.byteLength + oriented.boxes.byteLength > job.memoryBudget / 2) return;
    const arrays = {
      nodes: boxes,
      triangles: packTriangles(this.bvh),
      orientedPlaces: oriented.places,
      orientedBoxes: oriented.boxes,
    };
    this.buffers = {};
    for (const [name, array] of Object.entries(arrays)) {
      this.buffers[name] = session.buffer(name, array.byteLength);
      session.upload(this.buffers[name], array);
    }
  }

  async find(points: Float32Array, advance: Advance): Promise<Uint32Array> {
    const nearest = new Uint32Array(points.length / 3);
    const batch = this.buffers ? BATCH_POINTS : CPU_BATCH_POINTS;
    for (let first = 0; first < nearest.length; first += batch) {
      const [run, out] = [points.subarray(3 * first, 3 * (first + batch)), nearest.subarray(first, first + batch)];
      const advanceInBatch: Advance = (fraction) => advance((first + fraction * out.length) / nearest.length);
      if (this.session && this.buffers) await this.findOnGpu(this.session, run, out, advanceInBatch);
      else await advanceInBatch(this.findOnCpu(run, out));
    }
    return nearest;
  }

  release(): void {
    for (const buffer of Object.values(this.buffers ?? {})) this.session?.free(buffer);
  }

  private findOnCpu(points: Float32Array, nearest: Uint32Array): number {
    for (let point = 0, hint = 0; point < nearest.length; point++) {
      hint = this.bvh.nearest(points[3 * point], points[3 * point + 1], points[3 * point + 2], hint);
      nearest[point] = hint;
    }
    return 1;
  }

  private async findOnGpu(session: GpuSession, run: Float32Array, out: Uint32Array, advance: Advance): Promise<void> {
    const [points, nearest] = [
      session.buffer('points', run.byteLength),
      session.buffer('nearest triangles', out.byteLength),
    ];
    session.upload(points, run);
    const encode = (firstGroup: number, groups: number): void =>
      session.dispatch(
        this.bvh.oriented ? findNearestAmongSlivers : findNearest,
        groups,
        { ...this.buffers, points, nearest },
        { firstRun: firstGroup * GROUP_SIZE, pointCount: out.length },
      );
    await session.paced(this.pacer, Math.ceil(out.length / (RUN * GROUP_SIZE)), encode, advance);
    await session.download(nearest, out);
    session.free(points);
    session.free(nearest);
  }
}

/** In the order of the hierarchy: a corner, the index, and two edges, each padded to four words. */
export function packTriangles({ surface, order, oriented }: Bvh): Float32Array {
  const { positions, indices } = surface;
  const packed = new Float32Array(TRIANGLE_WORDS * order.length);
  const words = new Uint32Array(packed.buffer);
  for (let place = 0, at = 0; place < order.length; place++, at += TRIANGLE_WORDS) {
    // The cross product of a sliver's two long edges cancels to noise in float32.
    const first = oriented ? widestCorner(surface, order[place]) : 0;
    const a = 3 * indices[3 * order[place] + first];
    const b = 3 * indices[3 * order[place] + ((first + 1) % 3)];
    const c = 3 * indices[3 * order[place] + ((first + 2) % 3)];
    for (let axis = 0; axis < 3; axis++) {
      packed[at + axis] = positions[a + axis];
      packed[at + 4 + axis] = positions[b + axis] - positions[a + axis];
      packed[at + 8 + axis] = positions[c + axis] - positions[a + axis];
    }
    words[at + 3] = order[place];
  }
  return packed;
}

/** The corner that faces the longest edge. */
function widestCorner({ positions, indices }: Surface, triangle: number): number {
  let [widest, longest] = [0, 0];
  for (let corner = 0; corner < 3; corner++) {
    const from = 3 * indices[3 * triangle + ((corner + 1) % 3)];
    const to = 3 * indices[3 * triangle + ((corner + 2) % 3)];
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += (positions[to + axis] - positions[from + axis]) ** 2;
    if (squared <= longest) continue;
    widest = corner;
    longest = squared;
  }
  return widest;
}

/** The distance from each point to its triangle, in float64. */
export function distancesTo(surface: Surface, points: Float32Array, nearest: Uint32Array): Float32Array {
  const distances = new Float32Array(nearest.length);
  for (let point = 0; point < nearest.length; point++) {
    distances[point] = Math.sqrt(
      distanceToTriangle(surface, nearest[point], points[3 * point], points[3 * point + 1], points[3 * point + 2]),
    );
  }
  return distances;
}
