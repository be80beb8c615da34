// The editor's side of the worker that draws slices.
import { proxy, type Remote, transfer, wrap } from 'comlink';
import { describeError } from '../../../compute/core/errors.ts';
import type { ValueSpread } from '../../../compute/display/slices/grey-window.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import { layerStore } from '../../bridge.ts';
import { holdBlobs, holdingBlobs } from '../../jobs/blob-lifetimes.ts';
import { notify } from '../../jobs/notices.ts';
import type { ReadBytes, SlicePainter } from './slice-worker.ts';

/** In milliseconds. A worker that has been idle this long is ended, which frees the bricks and meshes that it keeps. */
const IDLE_LIFE = 120_000;

let running: { worker: Worker; painter: Promise<Remote<SlicePainter>>; calls: number; timer?: number } | undefined;

const readBytes: ReadBytes = async (blob, offset, length) => {
  const bytes = new Uint8Array(length);
  await layerStore.read(blob, offset, bytes);
  return transfer(bytes, [bytes.buffer]);
};

export async function withPainter<Result>(use: (painter: Remote<SlicePainter>) => Promise<Result>): Promise<Result> {
  if (!running) {
    const worker = new Worker(new URL('./slice-worker.ts', import.meta.url), { type: 'module' });
    running = { worker, painter: new (wrap<typeof SlicePainter>(worker))(proxy(readBytes)), calls: 0 };
  }
  const own = running;
  own.calls++;
  clearTimeout(own.timer);
  try {
    return await use(await own.painter);
  } finally {
    const end = (): void => {
      own.worker.terminate();
      running = undefined;
    };
    if (--own.calls === 0) own.timer = window.setTimeout(end, IDLE_LIFE);
  }
}

const spreads = new WeakMap<Attribute, Promise<ValueSpread>>();

export function spreadOfValues(attribute: Attribute): Promise<ValueSpread> {
  const spread =
    spreads.get(attribute) ?? holdingBlobs(attribute, () => withPainter((painter) => painter.spread(attribute)));
  spreads.set(attribute, spread);
  return spread;
}

/** Draws one request at a time, with its blobs held. Of those that arrive meanwhile, only the last is drawn. */
export class LatestRequest<Request> {
  private next: { request: Request; release: () => void } | undefined;
  isBusy = false;

  constructor(
    private readonly draw: (request: Request) => Promise<void>,
    private readonly onIdle: () => void,
  ) {}

  ask(request: Request): void {
    const skipped = this.next;
    this.next = { request, release: holdBlobs(request) };
    skipped?.release();
    if (!this.isBusy) void this.run();
  }

  private async run(): Promise<void> {
    this.isBusy = true;
    for (let taken = this.next; taken; taken = this.next) {
      this.next = undefined;
      await this.draw(taken.request).catch((error: unknown) =>
        notify('error', `Show a slice: ${describeError(error)}`),
      );
      taken.release();
    }
    this.isBusy = false;
    this.onIdle();
  }
}
