import { getBlob } from '../../../compute/core/store.ts';
import type { CloudTally } from '../../../compute/display/cloud-tally.ts';
import type { Colouring } from '../../../compute/display/color-scale.ts';
import type { DetailNode } from '../../../compute/display/detail/detail-node.ts';
import { type DetailPatch, patchIn, planOf } from '../../../compute/display/detail/patch.ts';
import type { CloudRequest, DisplayCopy } from '../../../compute/display/display-copy.ts';
import type { Chunk, CloudData } from '../../../compute/geometry/cloud/cloud.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import type { JobRequest } from '../../../compute/hosts/worker/protocol.ts';
import { bridge, layerStore } from '../../bridge.ts';
import { holdingBlobs } from '../../jobs/blob-lifetimes.ts';
import { nextTask } from '../../next-task.ts';

/** These jobs are too many and too short for the Jobs panel, whose own count upwards. */
let lastId = 0;

export interface PlacedPatch extends DetailPatch {
  origin: Vec3;
}

/** Has pool workers read parts of a cloud. They have the files, so only what is drawn crosses to this process. */
export class CloudReader {
  private readonly running = new Set<number>();
  private isCancelled = false;

  constructor(
    private readonly colouring: Colouring & { data: CloudData },
    private readonly base: number,
  ) {}

  /** Undefined if it was cancelled. */
  async readPatch(node: DetailNode): Promise<PlacedPatch | undefined> {
    // Reads are asked for in the middle of a frame, and a large node's takes some time to plan and send.
    await nextTask();
    if (this.isCancelled) return undefined;
    const plan = planOf(node, this.base);
    return this.run(node.chunks, { patch: plan }, async ({ patch }) => {
      const bytes = patch && (await getBlob(layerStore, patch, Uint8Array));
      return bytes && { ...patchIn(bytes.buffer), origin: plan.origin };
    });
  }

  addToTally(chunks: Chunk[], tally: CloudTally): Promise<CloudTally | undefined> {
    return this.run(chunks, { tally }, async (copy) => copy.tally);
  }

  cancel(): void {
    this.isCancelled = true;
    for (const id of this.running) void bridge.cancelJob(id);
  }

  private run<T>(
    chunks: Chunk[],
    wanted: CloudRequest,
    use: (copy: DisplayCopy) => Promise<T>,
  ): Promise<T | undefined> {
    const { data, colorBy, up } = this.colouring;
    const request: JobRequest<'display'> = {
      kind: 'display',
      data: { ...data, chunks },
      style: { colorBy, up, ...wanted },
    };
    return holdingBlobs({ ...data, chunks: [] }, async () => {
      const id = --lastId;
      this.running.add(id);
      const outcome = await bridge.runJob(id, request).finally(() => this.running.delete(id));
      if (outcome.status === 'failed') throw new Error(outcome.message);
      return outcome.status === 'done' ? holdingBlobs(outcome.value.patch, () => use(outcome.value)) : undefined;
    });
  }
}
