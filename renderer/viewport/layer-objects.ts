import { Group } from 'three';
import { describeError } from '../../compute/core/errors.ts';
import { boundsToFrame } from '../../compute/display/framing.ts';
import type { Bounds } from '../../compute/geometry/bounds.ts';
import type { Frame } from '../../compute/geometry/frame.ts';
import { boundsOf, type Layer } from '../../compute/geometry/layer.ts';
import { motionOfModel } from '../../compute/geometry/motion/common-frame.ts';
import { matrixOf, movedBounds, type Similarity } from '../../compute/geometry/motion/similarity.ts';
import { notify } from '../jobs/notices.ts';
import { buildLayerObject } from './build-object.ts';
import { useHistograms } from './histograms.ts';
import type { DrawOptions, FrameView, LayerObject, MeshOptions } from './layer-object.ts';

interface Entry {
  /** The layer as it was when its object was asked for. */
  layer: Layer;
  options: MeshOptions;
  look: Layer['look'];
  isVisible: boolean;
  bounds: Bounds | null;
  /** Holds the built object, and moves it for a preview or into the view's frame. */
  holder: Group;
  preview?: Similarity;
  placement?: Similarity;
  built?: LayerObject;
  building?: AbortController;
}

function isUpToDate(
  { layer: built, options: { hasWireframe, shading } }: Entry,
  { data, colorBy, up }: Layer,
  options: DrawOptions,
): boolean {
  if (data.kind === 'cloud' && built.up !== up) return false;
  if (data.kind === 'mesh' && (hasWireframe !== options.hasWireframe || shading !== options.shading)) return false;
  return built.data === data && built.colorBy === colorBy;
}

function place({ holder, placement, preview: motion = placement }: Entry): void {
  if (motion) holder.matrix.fromArray(matrixOf(motion)).transpose();
  else holder.matrix.identity();
  holder.matrixAutoUpdate = false;
  holder.updateMatrixWorld(true);
}

/** Keeps a three.js object for each layer that has been shown. An old object stays up until its successor is ready. */
export class LayerObjects {
  readonly group = new Group();
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly onChange: () => void,
    private readonly prepare: (built: LayerObject) => Promise<void>,
  ) {}

  get isBusy(): boolean {
    return [...this.entries.values()].some(
      ({ building, built, isVisible }) => building || (isVisible && built?.isBusy),
    );
  }

  get visibleBounds(): Bounds[] {
    return [...this.entries.values()].flatMap(({ isVisible, bounds, placement, preview: motion = placement }) =>
      isVisible && bounds ? [motion ? movedBounds(motion, bounds) : bounds] : [],
    );
  }

  objectOf(layerId: string): LayerObject | undefined {
    return this.entries.get(layerId)?.built;
  }

  /** The visible layers that can be drawn: all, or those named. */
  shownIn(ids?: string[]): Layer[] {
    return [...this.entries].flatMap(([id, { layer, built, isVisible }]) =>
      built && isVisible && (ids?.includes(id) ?? true) ? [layer] : [],
    );
  }

  /** Draws a layer as if it had been moved, until this is called with undefined. */
  preview(layerId: string, motion: Similarity | undefined): void {
    const entry = this.entries.get(layerId);
    if (!entry) return;
    place(Object.assign(entry, { preview: motion }));
    this.onChange();
  }

  update(view: FrameView): void {
    for (const { built, isVisible, holder } of this.entries.values())
      if (isVisible) built?.update?.({ ...view, toWorld: holder.matrix });
  }

  /** Readies the objects for a pass that draws only these layers. */
  reveal(layers: Layer[]): void {
    for (const { layer, built } of this.entries.values()) if (built) built.object.visible = layers.includes(layer);
  }

  sync(layers: Layer[], options: DrawOptions, frame: Frame): void {
    for (const [id, entry] of this.entries) {
      if (layers.some((layer) => layer.id === id && (layer.visible || layer.data === entry.layer.data))) continue;
      entry.building?.abort();
      this.show(entry, undefined);
      this.entries.delete(id);
    }
    for (const layer of layers) {
      const entry = this.entries.get(layer.id);
      if (entry) entry.isVisible = layer.visible;
      if (entry && entry.look !== layer.look) {
        entry.look = layer.look;
        entry.built?.restyle?.(layer.look ?? {});
      }
      if (layer.visible && !(entry && isUpToDate(entry, layer, options))) void this.build(layer, entry, options);
      const shown = this.entries.get(layer.id);
      if (shown) place(Object.assign(shown, { placement: motionOfModel(layer, frame) }));
    }
    this.onChange();
  }

  private async build(layer: Layer, existing: Entry | undefined, options: DrawOptions): Promise<void> {
    const { data } = layer;
    const bounds = data.kind === 'cameras' ? boundsToFrame(data) : boundsOf(data);
    const entry = existing ?? { layer, options, look: layer.look, isVisible: true, bounds, holder: new Group() };
    const building = new AbortController();
    entry.building?.abort();
    this.entries.set(layer.id, Object.assign(entry, { layer, options, bounds, building }));
    const built = await buildLayerObject({
      ...options,
      layer,
      data,
      signal: building.signal,
      invalidate: this.onChange,
    }).catch((error: unknown) => {
      notify('error', `Show ${layer.name}: ${describeError(error)}`);
      return undefined;
    });
    if (built && !building.signal.aborted) await this.prepare(built);
    if (building.signal.aborted) return built?.dispose();
    entry.building = undefined;
    this.show(entry, built);
    // With nothing to show, the entry goes, so that the next change tries again.
    if (!built) this.entries.delete(layer.id);
    this.onChange();
  }

  private show(entry: Entry, built: LayerObject | undefined): void {
    entry.built?.object.removeFromParent();
    entry.built?.dispose();
    entry.built = built;
    if (built) this.group.add(entry.holder.add(built.object));
    else entry.holder.removeFromParent();
    built?.restyle?.(entry.look ?? {});
    const { id, colorBy } = entry.layer;
    useHistograms.setState({ [id]: built && { attribute: colorBy, counts: built.histogram } });
  }
}
