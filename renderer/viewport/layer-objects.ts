import { Group } from 'three';
import { describeError } from '../../compute/core/errors.ts';
import { boundsToFrame } from '../../compute/display/kinds.ts';
import type { Bounds } from '../../compute/geometry/bounds.ts';
import type { Frame } from '../../compute/geometry/frame.ts';
import { boundsOf, type Layer } from '../../compute/geometry/layer.ts';
import { motionOfModel } from '../../compute/geometry/motion/common-frame.ts';
import { matrixOf, movedBounds, type Similarity } from '../../compute/geometry/motion/similarity.ts';
import { holdingBlobs } from '../jobs/blob-lifetimes.ts';
import { notify } from '../jobs/notices.ts';
import { viewOf } from './kinds.ts';
import type { DrawOptions, DrawView, LayerObject, MeshOptions } from './layer-object.ts';
import { useViewStatus } from './view-status.ts';

interface Slot {
  /** The layer as it was when its object was asked for. */
  layer: Layer;
  options: MeshOptions;
  style: Layer['style'];
  isVisible: boolean;
  bounds: Bounds | null;
  /** Holds the built object, and moves it for a preview or into the view's frame. */
  holder: Group;
  preview?: Similarity;
  placement?: Similarity;
  built?: LayerObject;
  building?: AbortController;
}

function isUpToDate({ layer: built, options: before }: Slot, layer: Layer, options: DrawOptions): boolean {
  const { buildKey } = viewOf(layer.data);
  const isSame = built.data === layer.data && built.colorBy === layer.colorBy;
  return isSame && buildKey?.(built, before) === buildKey?.(layer, options);
}

function place({ holder, placement, preview: motion = placement }: Slot): void {
  if (motion) holder.matrix.fromArray(matrixOf(motion)).transpose();
  else holder.matrix.identity();
  holder.matrixAutoUpdate = false;
  holder.updateMatrixWorld(true);
}

/** Keeps a three.js object for each layer that has been shown. An old object stays up until its successor is ready. */
export class LayerObjects {
  readonly group = new Group();
  private readonly slots = new Map<string, Slot>();

  constructor(
    private readonly onChange: () => void,
    private readonly prepare: (built: LayerObject) => Promise<void>,
  ) {}

  get isBusy(): boolean {
    return [...this.slots.values()].some(({ building, built, isVisible }) => building || (isVisible && built?.isBusy));
  }

  get visibleBounds(): Bounds[] {
    return [...this.slots.values()].flatMap(({ isVisible, bounds, placement, preview: motion = placement }) =>
      isVisible && bounds ? [motion ? movedBounds(motion, bounds) : bounds] : [],
    );
  }

  objectOf(layerId: string): LayerObject | undefined {
    return this.slots.get(layerId)?.built;
  }

  /** The visible layers that can be drawn: all, or those named. */
  shownIn(ids?: string[]): Layer[] {
    return [...this.slots].flatMap(([id, { layer, built, isVisible }]) =>
      built && isVisible && (ids?.includes(id) ?? true) ? [layer] : [],
    );
  }

  /** Draws a layer as if it had been moved, until this is called with undefined. */
  preview(layerId: string, motion: Similarity | undefined): void {
    const slot = this.slots.get(layerId);
    if (!slot) return;
    place(Object.assign(slot, { preview: motion }));
    this.onChange();
  }

  update(view: DrawView): void {
    for (const { built, isVisible, holder } of this.slots.values())
      if (isVisible) built?.update?.({ ...view, toWorld: holder.matrix });
  }

  /** Readies the objects for a pass that draws only these layers. */
  reveal(layers: Layer[]): void {
    for (const { layer, built } of this.slots.values()) if (built) built.object.visible = layers.includes(layer);
  }

  sync(layers: Layer[], options: DrawOptions, frame: Frame): void {
    for (const [id, slot] of this.slots) {
      if (layers.some((layer) => layer.id === id && (layer.visible || layer.data === slot.layer.data))) continue;
      slot.building?.abort();
      this.show(slot, undefined);
      this.slots.delete(id);
    }
    for (const layer of layers) {
      const slot = this.slots.get(layer.id);
      if (slot) slot.isVisible = layer.visible;
      if (slot && slot.style !== layer.style) {
        slot.style = layer.style;
        slot.built?.restyle?.(layer.style ?? {});
      }
      if (layer.visible && !(slot && isUpToDate(slot, layer, options))) void this.build(layer, slot, options);
      const shown = this.slots.get(layer.id);
      if (shown) place(Object.assign(shown, { placement: motionOfModel(layer, frame) }));
    }
    this.onChange();
  }

  private async build(layer: Layer, existing: Slot | undefined, options: DrawOptions): Promise<void> {
    const { data } = layer;
    const bounds = data.kind === 'cameras' ? boundsToFrame(data) : boundsOf(data);
    const slot = existing ?? { layer, options, style: layer.style, isVisible: true, bounds, holder: new Group() };
    const building = new AbortController();
    slot.building?.abort();
    this.slots.set(layer.id, Object.assign(slot, { layer, options, bounds, building }));
    const order = { ...options, layer, data, signal: building.signal, invalidate: this.onChange };
    const built = await holdingBlobs(data, async () => viewOf(data).build(order)).catch((error: unknown) => {
      notify('error', `Show ${layer.name}: ${describeError(error)}`);
      return undefined;
    });
    if (built && !building.signal.aborted) await this.prepare(built);
    if (building.signal.aborted) return built?.dispose();
    slot.building = undefined;
    this.show(slot, built);
    // With nothing to show, the slot goes, so that the next change tries again.
    if (!built) this.slots.delete(layer.id);
    this.onChange();
  }

  private show(slot: Slot, built: LayerObject | undefined): void {
    slot.built?.object.removeFromParent();
    slot.built?.dispose();
    slot.built = built;
    if (built) this.group.add(slot.holder.add(built.object));
    else slot.holder.removeFromParent();
    built?.restyle?.(slot.style ?? {});
    const { id, colorBy } = slot.layer;
    const histogram = built && { attribute: colorBy, counts: built.histogram };
    useViewStatus.setState(({ histograms }) => ({ histograms: { ...histograms, [id]: histogram } }));
  }
}
