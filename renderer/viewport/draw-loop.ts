import { untilFinished } from './fence.ts';

/**
 * Frames are drawn off the page and shown once the GPU has finished them, one at a time. Were they drawn on the
 * page's own canvas, a slow GPU, or none, would hold up the whole interface for the length of each.
 */
export class DrawLoop {
  readonly surface = new OffscreenCanvas(1, 1);
  private readonly screen: ImageBitmapRenderingContext | null;
  /** Other work for the GPU, which showing a frame would have to wait for. */
  private readonly shortJobs = new Set<Promise<unknown>>();
  private isStale = false;
  private running: Promise<void> | undefined;

  /** `draw` gives the context that it drew with, if any. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly draw: () => WebGL2RenderingContext | undefined,
    private readonly isLoading: () => boolean,
  ) {
    this.screen = canvas.getContext('bitmaprenderer');
    // three.js uploads everything again by itself, from the arrays that the objects keep.
    for (const event of ['webglcontextlost', 'webglcontextrestored'])
      this.surface.addEventListener(event, () => void this.invalidate());
  }

  /** Resolves once the canvas is up to date. */
  invalidate(): Promise<void> {
    this.canvas.ariaBusy = 'true';
    this.isStale = true;
    this.running ??= this.run();
    return this.running;
  }

  alongside<T>(task: Promise<T>): Promise<T> {
    this.shortJobs.add(task);
    return task.finally(() => this.shortJobs.delete(task));
  }

  private async run(): Promise<void> {
    let context: WebGL2RenderingContext | undefined;
    try {
      while (this.isStale) {
        await new Promise(requestAnimationFrame);
        this.isStale = false;
        context = this.draw();
        if (context) await this.show(context);
      }
    } finally {
      this.running = undefined;
    }
    this.canvas.ariaBusy = String(this.isLoading() || Boolean(context?.isContextLost()));
  }

  private async show(context: WebGL2RenderingContext): Promise<void> {
    await untilFinished(context);
    await Promise.allSettled(this.shortJobs);
    if (context.isContextLost()) return;
    const picture = this.surface.transferToImageBitmap();
    const { canvas } = this;
    if (canvas.width !== picture.width || canvas.height !== picture.height)
      Object.assign(canvas, { width: picture.width, height: picture.height });
    this.screen?.transferFromImageBitmap(picture);
  }
}
