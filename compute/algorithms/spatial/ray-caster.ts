import type { Job } from '../../core/job.ts';
import { Kernel, MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import type { GpuSession } from '../../gpu/session.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../parallel/shared-arrays.ts';
import { type Bvh, NODE_WORDS } from './bvh.ts';
import bvhSource from './bvh.wgsl?raw';
import { CAST_RAYS, type Hits, type RayQuery } from './cast-rays.loop.ts';
import { packTriangles } from './nearest-triangles.ts';
import source from './ray-caster.wgsl?raw';

const findFacingHits = new Kernel(bvhSource + source, 'findFacingHits');
const findAnyHits = new Kernel(bvhSource + source, 'findAnyHits');
export const RAY_KERNELS = [findFacingHits, findAnyHits];
const GROUP_SIZE = 64;
const CPU_GRAIN = 4096;
/** A few of float32's steps at the working scale. Without it, a ray that runs along a box's face would miss the box. */
const BOX_PADDING = 2e-4;
/** An origin and a unit direction. */
export const RAY_WORDS = 6;

export interface RayBatch {
  rays: Float32Array;
  hits: Hits;
}

/** Room for rays and their hits, in shared memory. */
export function newRayBatch(capacity: number): RayBatch {
  const triangles = sharedArray(Int32Array, 2 * capacity);
  const hits = { triangles, distances: new Float32Array(triangles.buffer) };
  return { rays: sharedArray(Float32Array, RAY_WORDS * capacity), hits };
}

type Scene<Array> = Record<'nodes' | 'triangles', Array>;

/**
 * Casts batches of rays at a BVH's triangles, on the device or on all cores. A surface that is too large for the
 * device, or for the budget, stays on the CPU. Coordinates should be scaled by `workingScale`.
 */
export class RayCaster {
  private readonly scene: Scene<Float32Array> | (Scene<GPUBuffer> & { session: GpuSession });
  private readonly pacers = RAY_KERNELS.map(() => new Pacer(64, MAX_GROUPS));

  constructor(
    private readonly job: Job,
    session: GpuSession | undefined,
    bvh: Bvh,
  ) {
    const [nodes, triangles] = [paddedBoxes(bvh), packTriangles(bvh)];
    const fits = nodes.byteLength + triangles.byteLength <= job.memoryBudget / 2;
    if (!session || !fits || triangles.byteLength > session.gpu.maxBindingBytes) {
      this.scene = { nodes: toShared(nodes), triangles: toShared(triangles) };
      return;
    }
    this.scene = {
      session,
      nodes: uploaded(session, 'nodes', nodes),
      triangles: uploaded(session, 'triangles', triangles),
    };
  }

  /** Finds the hits of the batch's first `count` rays. The job stays at `fraction` of `stage` meanwhile. */
  async cast({ rays, hits }: RayBatch, count: number, query: RayQuery, stage: string, fraction: number): Promise<void> {
    const { job, scene } = this;
    if (!('session' in scene)) {
      const casting = { ...scene, ...query, rays, hits };
      await parallelFor(job, CAST_RAYS, count, casting, { stage, progress: [fraction, fraction], grain: CPU_GRAIN });
      return;
    }
    const { session, ...buffers } = scene;
    const kind = Number(query.facing === 0);
    const own = {
      rays: uploaded(session, 'rays', rays.subarray(0, RAY_WORDS * count)),
      hits: session.buffer('hits', 8 * count),
    };
    const encode = (firstGroup: number, groups: number): void =>
      session.dispatch(
        RAY_KERNELS[kind],
        groups,
        { ...buffers, ...own },
        { ...query, firstRay: firstGroup * GROUP_SIZE, rayCount: count },
      );
    await session.paced(this.pacers[kind], Math.ceil(count / GROUP_SIZE), encode, () => job.advance(stage, fraction));
    await session.download(own.hits, hits.triangles.subarray(0, 2 * count));
    for (const buffer of Object.values(own)) session.free(buffer);
  }

  release(): void {
    const { scene } = this;
    if ('session' in scene) for (const buffer of [scene.nodes, scene.triangles]) scene.session.free(buffer);
  }
}

function paddedBoxes({ boxes }: Bvh): Float32Array {
  const padded = boxes.slice();
  for (let node = 0; node < padded.length; node += NODE_WORDS) {
    for (let axis = 0; axis < 3; axis++) {
      padded[node + axis] -= BOX_PADDING;
      padded[node + 4 + axis] += BOX_PADDING;
    }
  }
  return padded;
}

function uploaded(session: GpuSession, label: string, array: Float32Array): GPUBuffer {
  const buffer = session.buffer(label, array.byteLength);
  session.upload(buffer, array);
  return buffer;
}
