import type { Job } from '../core/job.ts';
import { type BlobRef, putBlob } from '../core/store.ts';
import type { CloudData } from '../geometry/cloud/cloud.ts';
import type { UpAxis } from '../geometry/frame.ts';
import type { RasterData } from '../geometry/raster/raster.ts';
import { type CloudTally, tallyChunks } from './cloud-tally.ts';
import { type PatchPlan, readPatch } from './detail/patch.ts';
import type { MeshCopy, MeshStyle } from './mesh-copy.ts';
import { makeRelief, type Relief } from './relief.ts';

/** What to make of the chunks that a cloud's job is given, which are seldom all of them. */
export interface CloudRequest {
  patch?: PatchPlan;
  /** Their values are added to this. */
  tally?: CloudTally;
}

export interface DisplayStyle extends MeshStyle, CloudRequest {
  up: UpAxis;
}

/** What the viewport needs beyond a layer's own data. It reads these blobs once and releases them. */
export interface DisplayCopy extends MeshCopy {
  patch?: BlobRef;
  relief?: Pick<Relief, 'origin' | 'size'> & Record<'positions' | 'uvs' | 'indices' | 'pixels', BlobRef>;
  tally?: CloudTally;
}

export async function makeCloudCopy(job: Job, data: CloudData, style: DisplayStyle): Promise<DisplayCopy> {
  const { colorBy, up, patch, tally } = style;
  return {
    patch: patch && (await putBlob(job.store, await readPatch(job, { data, colorBy, up }, patch))),
    tally: tally && (await tallyChunks(job, { data, colorBy, up }, tally)),
  };
}

export async function makeRasterCopy(job: Job, data: RasterData, { colorBy }: DisplayStyle): Promise<DisplayCopy> {
  const { origin, size, histogram, ...arrays } = await makeRelief(job, data, colorBy, {
    pixels: 2 ** 24,
    cells: 2 ** 19,
  });
  const [positions, uvs, indices, pixels] = await Promise.all(
    [arrays.positions, arrays.uvs, arrays.indices, arrays.pixels].map((array) => putBlob(job.store, array)),
  );
  return { histogram, relief: { origin, size, positions, uvs, indices, pixels } };
}
