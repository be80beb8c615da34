import type { Job } from '../../core/job.ts';
import type { Camera, CameraData } from '../../geometry/camera.ts';
import type { Chunk } from '../../geometry/cloud/cloud.ts';
import { type Lens, radiusLimit } from '../../geometry/lens.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { type Band, Frustum, type RayWindow, rayWindow } from './frustum.ts';

const MAX_BATCH_VIEWS = 1024;
const ZERO: Vec3 = [0, 0, 0];

/** A camera, or a band of its image if the whole z-buffer does not fit in memory. */
export interface View extends Band {
  camera: Camera;
  lens: Lens;
  radiusLimit: number;
  frustum: Frustum;
  /** A power of two; depths below it are compared in fixed point. It is the same for every band. */
  linearDepth: number;
  /** Indices of the chunks that it may see. */
  chunks: number[];
  /** Where its z-buffer starts among those of its batch. */
  firstPixel: number;
}

/** Views whose z-buffers are in memory together, and so share one sweep over the cloud. */
export interface Batch {
  views: View[];
  pixels: number;
}

interface LensPlan {
  radiusLimit: number;
  window: RayWindow;
  bands: (Band & { window: RayWindow })[];
}

/** Cameras stay in their order, which on a survey keeps neighbours together. Those that see nothing are left out. */
export async function planBatches(
  job: Job,
  chunks: Chunk[],
  { cameras, lenses }: CameraData,
  maxPixels: number,
): Promise<Batch[]> {
  const boxes = Float64Array.from(chunks.flatMap(({ min, max }) => [...min, ...max]));
  const allChunks = chunks.map((_, index) => index);
  const seenBy = (frustum: Frustum, among: number[]): number[] =>
    among.filter((chunk) => frustum.mayContain(boxes, 6 * chunk, ZERO));
  const lensPlans: LensPlan[] = [];
  const batches: Batch[] = [];

  for (const [index, camera] of cameras.entries()) {
    await job.advance('Planning', index / cameras.length);
    const lens = lenses[camera.lens];
    lensPlans[camera.lens] ??= planLens(lens, maxPixels);
    const { radiusLimit, window, bands } = lensPlans[camera.lens];
    const whole = new Frustum(camera, window);
    const candidates = seenBy(whole, allChunks);
    const linearDepth = linearDepthOf(candidates.map((chunk) => whole.farDepth(chunks[chunk].min, chunks[chunk].max)));

    for (const { firstRow, endRow, window: bandWindow } of bands) {
      const frustum = new Frustum(camera, bandWindow);
      const seen = seenBy(frustum, candidates);
      if (seen.length === 0) continue;
      const pixels = (endRow - firstRow) * lens.width;
      let batch = batches.at(-1);
      if (!batch || batch.pixels + pixels > maxPixels || batch.views.length === MAX_BATCH_VIEWS) {
        batch = { views: [], pixels: 0 };
        batches.push(batch);
      }
      batch.views.push({
        camera,
        lens,
        radiusLimit,
        frustum,
        linearDepth,
        firstRow,
        endRow,
        chunks: seen,
        firstPixel: batch.pixels,
      });
      batch.pixels += pixels;
    }
  }
  return batches;
}

function planLens(lens: Lens, maxPixels: number): LensPlan {
  const limit = radiusLimit(lens);
  const window = rayWindow(lens, limit, { firstRow: 0, endRow: lens.height });
  const count = Math.ceil(lens.height / Math.max(1, Math.floor(maxPixels / lens.width)));
  const bands = Array.from({ length: count }, (_, band) => {
    const rows = {
      firstRow: Math.floor((band * lens.height) / count),
      endRow: Math.floor(((band + 1) * lens.height) / count),
    };
    return { ...rows, window: count === 1 ? window : rayWindow(lens, limit, rows) };
  });
  return { radiusLimit: limit, window, bands };
}

/** The median, and not the greatest, so that one far-off point does not coarsen every comparison. */
function linearDepthOf(farDepths: number[]): number {
  const median = Float64Array.from(farDepths).sort()[(farDepths.length - 1) >> 1];
  return median > 1e-20 ? 2 ** Math.ceil(Math.log2(2 * median)) : 1;
}
