import { BLOCK_POINTS } from '../../../geometry/cloud/cloud.ts';
import { dot, subtract } from '../../../geometry/vector.ts';
import { forEachTask, type Load, type Pair, Room } from '../loads.ts';
import type { Advance } from '../method.ts';
import { LINEAR_KEYS, type PixelBuffers, type PixelView } from './pixel-buffers.ts';

const farDepth = new Float32Array(1);
const farDepthBits = new Uint32Array(farDepth.buffer);

/** The z-buffers of nearest.wgsl, in float64. One thread can set depth and index in a single pass. */
export class CpuPixels implements PixelBuffers {
  /** For each pixel, the nearest depth key and that point's source index. */
  private readonly nearest: Uint32Array;
  private readonly masks = new Room(Uint32Array);
  private load!: Load<PixelView>;
  private positions: Float32Array = new Float32Array(0);
  private sourceIndices: Uint32Array = new Uint32Array(0);
  // The points of the current block that land in the view.
  private readonly hitPoints = new Uint32Array(BLOCK_POINTS);
  private readonly hitPixels = new Uint32Array(BLOCK_POINTS);
  private readonly hitKeys = new Uint32Array(BLOCK_POINTS);

  constructor(maxCells: number) {
    this.nearest = new Uint32Array(2 * maxCells);
  }

  clear(cells: number): void {
    this.nearest.fill(0xffffffff, 0, 2 * cells);
  }

  take(load: Load<PixelView>, positions: Float32Array, sourceIndices: Uint32Array): void {
    this.load = load;
    this.positions = positions;
    this.sourceIndices = sourceIndices;
  }

  draw(advance: Advance): Promise<void> {
    return forEachTask(this.load, advance, (pair, first, count) => this.drawHits(this.project(pair, first, count)));
  }

  async test(advance: Advance): Promise<Uint32Array> {
    const masks = this.masks.take(this.load.maskWords).fill(0);
    await forEachTask(this.load, advance, (pair, first, count) =>
      this.testHits(pair, this.project(pair, first, count), masks),
    );
    return masks;
  }

  private project({ view, chunk, firstPoint }: Pair<PixelView>, first: number, count: number): number {
    const { positions, hitPoints, hitPixels, hitKeys } = this;
    const { linearDepth, firstRow, endRow, firstCell } = view;
    const { camera, projector } = view.sight;
    const { width } = projector.lens;
    const [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = camera.rotation;
    const toOrigin = subtract(chunk.origin, camera.centre);
    const [x0, y0, z0] = [
      dot(camera.rotation[0], toOrigin),
      dot(camera.rotation[1], toOrigin),
      dot(camera.rotation[2], toOrigin),
    ];
    const keysPerUnit = LINEAR_KEYS / linearDepth;

    let hits = 0;
    for (let point = firstPoint + first; point < firstPoint + first + count; point++) {
      const x = positions[3 * point];
      const y = positions[3 * point + 1];
      const z = positions[3 * point + 2];
      const depth = zx * x + zy * y + zz * z + z0;
      if (!(depth > 0)) continue;
      const perDepth = 1 / depth;
      if (!projector.place((xx * x + xy * y + xz * z + x0) * perDepth, (yx * x + yy * y + yz * z + y0) * perDepth))
        continue;
      const row = projector.v | 0;
      if (row < firstRow || row >= endRow) continue;
      hitPoints[hits] = point;
      hitPixels[hits] = firstCell + (row - firstRow) * width + (projector.u | 0);
      hitKeys[hits++] = depth < linearDepth ? depth * keysPerUnit : farKey(depth);
    }
    return hits;
  }

  private drawHits(hits: number): void {
    const { nearest, hitPoints, hitPixels, hitKeys, sourceIndices } = this;
    for (let hit = 0; hit < hits; hit++) {
      const at = 2 * hitPixels[hit];
      const key = hitKeys[hit];
      const index = sourceIndices[hitPoints[hit]];
      if (key > nearest[at] || (key === nearest[at] && index > nearest[at + 1])) continue;
      nearest[at] = key;
      nearest[at + 1] = index;
    }
  }

  private testHits({ firstPoint, firstWord }: Pair<PixelView>, hits: number, masks: Uint32Array): void {
    const { nearest, hitPoints, hitPixels, sourceIndices } = this;
    for (let hit = 0; hit < hits; hit++) {
      const bit = hitPoints[hit] - firstPoint;
      masks[firstWord + (bit >> 5)] |= Number(nearest[2 * hitPixels[hit] + 1] === sourceIndices[hitPoints[hit]]) << bit;
    }
  }
}

function farKey(depth: number): number {
  farDepth[0] = depth;
  return LINEAR_KEYS + farDepthBits[0];
}
