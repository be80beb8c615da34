import type { Job } from '../../../core/job.ts';
import { BlobWriter, type Store } from '../../../core/store.ts';
import type { CloudData } from '../../../geometry/cloud/cloud.ts';
import type { Blocks } from '../blocks.ts';
import { PatchFitter } from './chunk-patches.ts';
import { GROUP_WORDS, groupsOf, PATCH_WORDS } from './patch.ts';

/** A typical cloud's. One of nothing but strays takes much more. */
const BYTES_PER_POINT = 8;

interface StoredPatches {
  offset: number;
  count: number;
  groups: Float32Array;
}

/** The patches of some of a cloud's chunks, in the store. */
export class CloudPatches {
  count = 0;
  private readonly chunks = new Map<number, StoredPatches>();

  private constructor(
    private readonly store: Store,
    private readonly writer: BlobWriter,
  ) {}

  /** Each chunk's box in `boxes`, which is min x, y, z and max x, y, z, grows to hold its patches. */
  static async fit(
    job: Job,
    cloud: CloudData,
    blocks: Blocks,
    chunks: number[],
    boxes: Float64Array,
  ): Promise<CloudPatches> {
    await job.store.needRoom(BYTES_PER_POINT * chunks.reduce((sum, index) => sum + cloud.chunks[index].count, 0));
    const fitted = new CloudPatches(job.store, await BlobWriter.create(job.store));
    const fitter = new PatchFitter(job.store, cloud, blocks);
    for (const [done, index] of chunks.entries()) {
      await job.advance('Fitting surfaces', done / chunks.length);
      const { patches, patchOf } = await fitter.fit(index);
      const groups = groupsOf(patches);
      fitted.chunks.set(index, { offset: fitted.writer.ref.bytes, count: patches.length / PATCH_WORDS, groups });
      fitted.count += patches.length / PATCH_WORDS;
      await fitted.writer.append(patches);
      await fitted.writer.append(patchOf);
      for (let at = 0; at < groups.length; at += GROUP_WORDS) {
        for (const [axis, origin] of cloud.chunks[index].origin.entries()) {
          boxes[6 * index + axis] = Math.min(boxes[6 * index + axis], origin + groups[at + axis]);
          boxes[6 * index + 3 + axis] = Math.max(boxes[6 * index + 3 + axis], origin + groups[at + 3 + axis]);
        }
      }
    }
    return fitted;
  }

  of(chunk: number): StoredPatches {
    const stored = this.chunks.get(chunk);
    if (!stored) throw new Error(`chunk ${chunk} has no patches`);
    return stored;
  }

  readPatches(chunk: number, into: Float32Array): Promise<void> {
    return this.store.read(this.writer.ref.blob, this.of(chunk).offset, into);
  }

  readPatchOf(chunk: number, into: Uint16Array): Promise<void> {
    const { offset, count } = this.of(chunk);
    return this.store.read(this.writer.ref.blob, offset + 4 * PATCH_WORDS * count, into);
  }

  remove(): Promise<void> {
    return this.store.remove(this.writer.ref.blob);
  }
}
