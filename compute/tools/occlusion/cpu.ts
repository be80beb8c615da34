import { BLOCK_POINTS } from '../../geometry/cloud/cloud.ts';
import { type Load, TASK_WORDS } from './loads.ts';
import { LINEAR_KEYS, type Projection } from './projection.ts';
import type { LoadedPoints, ZBufferPlan, ZBuffers } from './z-buffers.ts';

const TASKS_PER_PAUSE = 512;
const farDepth = new Float32Array(1);
const farDepthBits = new Uint32Array(farDepth.buffer);

/** The z-buffers of occlusion.wgsl, in float64. One thread can set depth and index in a single pass. */
export class CpuZBuffers implements ZBuffers {
  /** For each pixel, the nearest depth key and, in nearest mode, that point's source index beside it. */
  private readonly nearest: Uint32Array;
  private readonly wordsPerPixel: number;
  private readonly counts: Uint32Array;
  private load: Load | undefined;
  private points: LoadedPoints = { positions: new Float32Array(0), sourceIndices: new Uint32Array(0) };
  // The points of the current block that land in the view.
  private readonly hitPoints = new Uint32Array(BLOCK_POINTS);
  private readonly hitPixels = new Uint32Array(BLOCK_POINTS);
  private readonly hitKeys = new Uint32Array(BLOCK_POINTS);

  constructor(private readonly plan: ZBufferPlan) {
    this.wordsPerPixel = plan.nearest ? 2 : 1;
    this.nearest = new Uint32Array(plan.maxPixels * this.wordsPerPixel);
    this.counts = new Uint32Array(plan.maxPoints);
  }

  clear(pixels: number): void {
    this.nearest.fill(0xffffffff, 0, pixels * this.wordsPerPixel);
  }

  take(load: Load, points: LoadedPoints): void {
    this.load = load;
    this.points = points;
  }

  draw(advance: () => Promise<void>): Promise<void> {
    return this.forEachBlock(
      false,
      (hits) => (this.plan.nearest ? this.drawNearest(hits) : this.drawDepth(hits)),
      advance,
    );
  }

  async count(advance: () => Promise<void>): Promise<Uint32Array> {
    const { nearest } = this.plan;
    this.counts.fill(0, 0, this.load?.pointCount);
    await this.forEachBlock(!nearest, (hits) => (nearest ? this.countNearest(hits) : this.countSurface(hits)), advance);
    return this.counts;
  }

  private async forEachBlock(
    isTolerant: boolean,
    visit: (hits: number) => void,
    advance: () => Promise<void>,
  ): Promise<void> {
    const { tasks = [], projections = [] } = this.load ?? {};
    for (let task = 0, at = 0; at < tasks.length; task++, at += TASK_WORDS) {
      if (task % TASKS_PER_PAUSE === 0) await advance();
      visit(this.project(projections[tasks[at]], tasks[at + 1], tasks[at + 1] + tasks[at + 2], isTolerant));
    }
  }

  private project(view: Projection, first: number, end: number, isTolerant: boolean): number {
    const { positions } = this.points;
    const { hitPoints, hitPixels, hitKeys } = this;
    const { radiusLimitSquared, linearDepth, firstPixel } = view;
    const [ux, uy, uz, u0] = view.uRow;
    const [vx, vy, vz, v0] = view.vRow;
    const [zx, zy, zz, z0] = view.depthRow;
    const [k1, k2, k3] = view.radialExcess;
    const [q1, q2, q3] = view.rational;
    const [p1, p2] = view.tangential;
    const [fx, fy] = view.focal;
    const [anchorX, anchorY] = view.anchorRay;
    const [anchorU, anchorV] = view.anchor;
    const [width, height] = view.size;
    const [perFx, perFy, keysPerUnit] = [1 / fx, 1 / fy, LINEAR_KEYS / linearDepth];
    const depthGain = isTolerant ? 1 - view.depthTolerance : 1;

    let hits = 0;
    for (let point = first; point < end; point++) {
      const x = positions[3 * point];
      const y = positions[3 * point + 1];
      const z = positions[3 * point + 2];
      const depth = zx * x + zy * y + zz * z + z0;
      if (!(depth > 0)) continue;
      const perDepth = 1 / depth;
      let u = (ux * x + uy * y + uz * z + u0) * perDepth;
      let v = (vx * x + vy * y + vz * z + v0) * perDepth;
      if (radiusLimitSquared > 0) {
        const rayX = u * perFx + anchorX;
        const rayY = v * perFy + anchorY;
        const r2 = rayX * rayX + rayY * rayY;
        if (r2 > radiusLimitSquared) continue;
        const radial = (r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (q1 + r2 * (q2 + r2 * q3)));
        u += fx * (rayX * radial + 2 * p1 * rayX * rayY + p2 * (r2 + 2 * rayX * rayX));
        v += fy * (rayY * radial + 2 * p2 * rayX * rayY + p1 * (r2 + 2 * rayY * rayY));
      }
      const column = Math.floor(u) + anchorU;
      const row = Math.floor(v) + anchorV;
      if (!(column >= 0 && column < width && row >= 0 && row < height)) continue;
      const tested = depth * depthGain;
      hitPoints[hits] = point;
      hitPixels[hits] = firstPixel + row * width + column;
      hitKeys[hits++] = tested < linearDepth ? tested * keysPerUnit : farKey(tested);
    }
    return hits;
  }

  private drawDepth(hits: number): void {
    const { nearest, hitPixels, hitKeys } = this;
    for (let hit = 0; hit < hits; hit++) {
      if (hitKeys[hit] < nearest[hitPixels[hit]]) nearest[hitPixels[hit]] = hitKeys[hit];
    }
  }

  private drawNearest(hits: number): void {
    const { nearest, hitPoints, hitPixels, hitKeys } = this;
    const { sourceIndices } = this.points;
    for (let hit = 0; hit < hits; hit++) {
      const at = 2 * hitPixels[hit];
      const key = hitKeys[hit];
      const index = sourceIndices[hitPoints[hit]];
      if (key > nearest[at] || (key === nearest[at] && index > nearest[at + 1])) continue;
      nearest[at] = key;
      nearest[at + 1] = index;
    }
  }

  private countSurface(hits: number): void {
    const { nearest, counts, hitPoints, hitPixels, hitKeys } = this;
    for (let hit = 0; hit < hits; hit++) counts[hitPoints[hit]] += Number(hitKeys[hit] <= nearest[hitPixels[hit]]);
  }

  private countNearest(hits: number): void {
    const { nearest, counts, hitPoints, hitPixels } = this;
    const { sourceIndices } = this.points;
    for (let hit = 0; hit < hits; hit++) {
      counts[hitPoints[hit]] += Number(nearest[2 * hitPixels[hit] + 1] === sourceIndices[hitPoints[hit]]);
    }
  }
}

function farKey(depth: number): number {
  farDepth[0] = depth;
  return LINEAR_KEYS + farDepthBits[0];
}
