import { Group, type ShaderMaterial } from 'three';
import { describeError } from '../../compute/core/errors.ts';
import { type CloudTally, emptyTally, tallyRounds } from '../../compute/display/cloud-tally.ts';
import { type ColorScale, type Colouring, colorScaleOf, shownRange } from '../../compute/display/color-scale.ts';
import { chooseNodes, rangesToDraw } from '../../compute/display/detail/choose-nodes.ts';
import { DetailNode } from '../../compute/display/detail/detail-node.ts';
import { baseOf } from '../../compute/display/detail/patch.ts';
import type { Chunk, CloudData } from '../../compute/geometry/cloud/cloud.ts';
import type { ParameterValues } from '../../compute/geometry/layer.ts';
import { notify } from '../jobs/notices.ts';
import { nextTask } from '../next-task.ts';
import { CloudReader } from './cloud/cloud-reader.ts';
import { pointBudgetOf, pointSizeOf } from './cloud/cloud-style.ts';
import { showCrop } from './cloud/crop-preview.ts';
import { detailViewOf } from './cloud/detail-view.ts';
import { PatchCache } from './cloud/patch-cache.ts';
import { pointMaterial, showStops } from './cloud/point-material.ts';
import { flatColorOf } from './flat-color.ts';
import type { DrawView, LayerObject, ObjectOrder } from './layer-object.ts';
import { setCloudStatus, useViewStatus } from './view-status.ts';

/** This many budgets of points stay loaded, so that going back needs no reading. */
const CACHED_BUDGETS = 2;
const READS_AT_ONCE = 2;
/** A node with this many chunks, and this fraction of them all, is divided before the first frame. */
const LARGE_NODE = { chunks: 12, fraction: 1 / 256 };
const SLICE_MS = 8;
/** A worker that dies fails one read, which is tried again. This many failures in a row end the loading. */
const MAX_FAILURES = 3;
/** While nodes arrive, the time between frames doubles from the one to the other. */
const [MIN_FRAME_GAP_MS, MAX_FRAME_GAP_MS] = [200, 4000];

export async function buildCloudObject(order: ObjectOrder<CloudData>): Promise<LayerObject | undefined> {
  if (order.data.pointCount === 0) return { object: new Group(), dispose: () => undefined };
  // The change that asked for it has the panels to draw too.
  await nextTask();
  if (order.signal.aborted) return undefined;
  const cloud = new CloudObject(order);
  const abandon = (): void => cloud.dispose();
  order.signal.addEventListener('abort', abandon);
  try {
    return (await cloud.loadOverview()) ? cloud : undefined;
  } finally {
    order.signal.removeEventListener('abort', abandon);
  }
}

/** Makes the top of a huge cloud's tree a little at a time, so that no frame has to. */
async function divideLargeNodes(overview: DetailNode): Promise<void> {
  const open = [overview];
  const least = Math.max(LARGE_NODE.chunks, LARGE_NODE.fraction * overview.chunks.length);
  let lastPause = -Infinity;
  for (const node of open) {
    if (node.chunks.length < least) continue;
    if (performance.now() - lastPause > SLICE_MS) {
      await nextTask();
      lastPause = performance.now();
    }
    open.push(...node.children);
  }
}

/** A cloud that is drawn in as much detail as each view needs, and reads what it lacks in the background. */
class CloudObject implements LayerObject {
  readonly object: Group;
  private readonly colouring: Colouring & { data: CloudData };
  private readonly scale: ColorScale | undefined;
  private readonly overview: DetailNode;
  private readonly material: ShaderMaterial;
  private readonly cache: PatchCache;
  private readonly reader: CloudReader;
  private budget: number;
  private chosen: DetailNode[] = [];
  private pointsDrawn = 0;
  private tally: CloudTally | undefined;
  private readonly uncounted: Chunk[][];
  private readonly reading = new Set<DetailNode | Chunk[]>();
  private failures = 0;
  private lastFrame = 0;
  private busySince = 0;
  private isDisposed = false;

  constructor(private readonly order: ObjectOrder<CloudData>) {
    const { data, layer, maxPoints } = order;
    this.colouring = { data, colorBy: layer.colorBy, up: layer.up };
    this.scale = colorScaleOf(this.colouring);
    this.budget = pointBudgetOf(layer.style, maxPoints);
    this.overview = DetailNode.overviewOf(data.chunks, this.budget);
    this.material = pointMaterial(this.scale);
    this.cache = new PatchCache(this.material, this.scale !== undefined);
    this.object = this.cache.group;
    this.reader = new CloudReader(this.colouring, baseOf(this.scale));
    this.tally = emptyTally(this.colouring);
    this.uncounted = this.tally ? tallyRounds(data) : [];
  }

  get isBusy(): boolean {
    return this.reading.size > 0;
  }

  /** False if it was cancelled. */
  async loadOverview(): Promise<boolean> {
    await Promise.all([this.load(this.overview), divideLargeNodes(this.overview)]);
    return this.cache.has(this.overview);
  }

  restyle(style: ParameterValues): void {
    const { uniforms } = this.material;
    this.budget = pointBudgetOf(style, this.order.maxPoints);
    this.overview.suitBudget(this.budget);
    uniforms.pointSize.value = pointSizeOf(style);
    uniforms.flatColor.value = [
      ...(flatColorOf(style) ?? [0, 0, 0]).map((channel) => channel / 255),
      Number(!!flatColorOf(style)),
    ];
    if (!this.scale) return;
    const [low, high] = shownRange(this.scale, style);
    showStops(this.material, this.scale.stopsBetween([low, high]));
    uniforms.range.value.set(low - baseOf(this.scale), high > low ? 1 / (high - low) : 0);
  }

  update(view: DrawView): void {
    this.lastFrame = performance.now();
    if (!this.isBusy) this.busySince = this.lastFrame;
    this.material.uniforms.viewHeight.value = view.height;
    showCrop(this.material, this.order.layer.id, view.camera);
    this.chosen = chooseNodes(this.overview, detailViewOf(view), this.budget);
    const ranges = rangesToDraw(this.chosen, (node) => this.cache.has(node));
    this.cache.show(ranges, CACHED_BUDGETS * this.budget);
    this.pointsDrawn = [...ranges.values()].flat().reduce((sum, { count }) => sum + count, 0);
    this.readMore();
    this.publish();
  }

  dispose(): void {
    this.isDisposed = true;
    this.reader.cancel();
    this.cache.dispose();
    this.material.dispose();
    const { id } = this.order.layer;
    if (useViewStatus.getState().clouds[id]?.colouring === this.colouring) setCloudStatus(id, undefined);
  }

  /** What the view lacks comes first, coarsest first, and the histogram after it. */
  private readMore(): void {
    while (this.reading.size < READS_AT_ONCE && !this.isDisposed && this.failures < MAX_FAILURES) {
      const node = this.chosen.find((other) => !this.cache.has(other) && !this.reading.has(other));
      const [chunks] = this.uncounted;
      if (node) void this.track(node, this.load(node));
      else if (chunks && !this.reading.has(chunks)) void this.track(chunks, this.count(chunks));
      else return;
    }
  }

  private async track(part: DetailNode | Chunk[], work: Promise<void>): Promise<void> {
    this.reading.add(part);
    try {
      await work;
      this.failures = 0;
    } catch (error) {
      if (++this.failures === MAX_FAILURES && !this.isDisposed)
        notify('error', `Show ${this.order.layer.name} in detail: ${describeError(error)}`);
    }
    this.reading.delete(part);
    if (this.isDisposed) return;
    this.readMore();
    this.publish();
    if (!this.isBusy || (!Array.isArray(part) && this.isFrameDue())) this.order.invalidate();
  }

  /** A frame for every node that arrives would leave a slow GPU, or none, no time for anything else. */
  private isFrameDue(): boolean {
    if (this.chosen.every((node) => this.cache.has(node))) return true;
    return (
      performance.now() - this.lastFrame >
      Math.min(MAX_FRAME_GAP_MS, MIN_FRAME_GAP_MS + this.lastFrame - this.busySince)
    );
  }

  private async load(node: DetailNode): Promise<void> {
    const patch = await this.reader.readPatch(node);
    if (patch && !this.isDisposed) this.cache.add(node, patch);
  }

  private async count(chunks: Chunk[]): Promise<void> {
    const tally = this.tally && (await this.reader.addToTally(chunks, this.tally));
    if (!tally) return;
    this.tally = tally;
    this.uncounted.shift();
  }

  private publish(): void {
    const { colouring, pointsDrawn, tally } = this;
    const { id } = this.order.layer;
    const last = useViewStatus.getState().clouds[id];
    if (last?.colouring === colouring && last.pointsDrawn === pointsDrawn && last.tally === tally) return;
    setCloudStatus(id, { colouring, pointsDrawn, tally, isCounting: this.uncounted.length > 0 });
  }
}
