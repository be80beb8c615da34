import { BLOCK_POINTS } from '../../../geometry/cloud/cloud.ts';
import type { Heartbeat, PendingMasks, SweepMemory } from '../method.ts';
import { PlacedPoints } from '../placed-points.ts';
import { type ChunkInView, DoubleBuffer, forEachTask, type PointBatch } from '../point-batches.ts';
import { cellOf, LINEAR_KEYS, type PixelBuffers, type PixelView } from './pixel-buffers.ts';

/** The z-buffers of nearest.wgsl, in float64. */
export class CpuPixels implements PixelBuffers {
  private readonly farDepth = new Float32Array(1);
  private readonly farDepthBits = new Uint32Array(this.farDepth.buffer);
  /** For each pixel, the nearest depth key and that point's source index. */
  private readonly nearest: Uint32Array;
  private readonly positions: Float32Array;
  private readonly sourceIndices: Uint32Array;
  private readonly masks = new DoubleBuffer(Uint32Array);
  private readonly placed = new PlacedPoints();
  // The points of the current block that land in the view.
  private readonly hitPoints = new Int32Array(BLOCK_POINTS);
  private readonly hitCells = new Int32Array(BLOCK_POINTS);

  constructor({ maxCells, points }: SweepMemory) {
    this.positions = new Float32Array(points.arrays.positions);
    this.sourceIndices = new Uint32Array(points.arrays.sourceIndices);
    this.nearest = new Uint32Array(2 * maxCells);
  }

  clear(cells: number): void {
    this.nearest.fill(0xffffffff, 0, 2 * cells);
  }

  draw(pointBatch: PointBatch<PixelView>, advance: Heartbeat): Promise<void> {
    return forEachTask(pointBatch, advance, (pair, first, count) => {
      const hits = this.project(pair, first, count);
      this.drawHits(hits, this.sourceIndices.subarray(pair.firstPoint + first), pair.view.linearDepth);
    });
  }

  async test(pointBatch: PointBatch<PixelView>, advance: Heartbeat): Promise<PendingMasks> {
    const masks = this.masks.take(pointBatch.maskWords).fill(0);
    await forEachTask(pointBatch, advance, (pair, first, count) => {
      const hits = this.project(pair, first, count);
      this.testHits(
        hits,
        this.sourceIndices.subarray(pair.firstPoint + first),
        masks.subarray(pair.firstWord + first / 32),
      );
    });
    return async () => masks;
  }

  private project({ view, chunk, firstPoint }: ChunkInView<PixelView>, first: number, count: number): number {
    const { firstRow, endRow, firstCell, cameraView } = view;
    const { us, vs } = this.placed.placeRun(cameraView, chunk.origin, this.positions, firstPoint + first, count);
    const { hitPoints, hitCells } = this;
    const { width } = cameraView.projector.lens;
    let hits = 0;
    for (let i = 0; i < count; i++) {
      const u = us[i];
      const v = vs[i];
      if (!(u >= 0 && u < width && v >= firstRow && v < endRow)) continue;
      hitPoints[hits] = i;
      hitCells[hits++] = firstCell + cellOf(u | 0, (v | 0) - firstRow, width);
    }
    return hits;
  }

  private drawHits(hits: number, sourceIndices: Uint32Array, linearDepth: number): void {
    const { nearest, hitPoints, hitCells } = this;
    const { depths } = this.placed;
    const keysPerUnit = LINEAR_KEYS / linearDepth;
    for (let hit = 0; hit < hits; hit++) {
      const at = 2 * hitCells[hit];
      const point = hitPoints[hit];
      const key = (depths[point] < linearDepth ? depths[point] * keysPerUnit : this.farKey(depths[point])) >>> 0;
      const index = sourceIndices[point];
      if (key > nearest[at] || (key === nearest[at] && index > nearest[at + 1])) continue;
      nearest[at] = key;
      nearest[at + 1] = index;
    }
  }

  private testHits(hits: number, sourceIndices: Uint32Array, masks: Uint32Array): void {
    const { nearest, hitPoints, hitCells } = this;
    for (let hit = 0; hit < hits; hit++) {
      const point = hitPoints[hit];
      masks[point >> 5] |= +(nearest[2 * hitCells[hit] + 1] === sourceIndices[point]) << point;
    }
  }

  private farKey(depth: number): number {
    this.farDepth[0] = depth;
    return LINEAR_KEYS + this.farDepthBits[0];
  }
}
