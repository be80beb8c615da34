import { type Group, type Ray, Raycaster, Vector2, Vector3, type WebGLRenderer } from 'three';
import { boundsToFrame } from '../../compute/display/kinds.ts';
import type { Viewpoint } from '../../compute/formats/project/project.ts';
import { type Bounds, unionOf } from '../../compute/geometry/bounds.ts';
import { type Frame, UNKNOWN_FRAME } from '../../compute/geometry/frame.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { motionOfModel } from '../../compute/geometry/motion/common-frame.ts';
import { movedBounds } from '../../compute/geometry/motion/similarity.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { createRenderer, drawsInSoftware } from './create-renderer.ts';
import { DrawLoop } from './draw-loop.ts';
import type { DrawView, MeshOptions } from './layer-object.ts';
import { LayerObjects } from './layer-objects.ts';
import { OrbitCamera, type ViewPose } from './orbit-camera.ts';
import { Painter } from './painter.ts';
import { type Comparison, type Pane, panesOf } from './panes.ts';
import { type PointerHandler, PointerInput, type ScreenPoint } from './pointer-input.ts';
import { uploadAhead } from './upload-ahead.ts';

const MAX_POINTS = { hardware: 8_000_000, software: 600_000 };
const MAX_TEXTURE_SIDE = { hardware: 8192, software: 2048 };

export interface LayerHit {
  /** In absolute coordinates, to about a pixel. */
  point: Vec3;
  layerId: string;
}

/** The 3D view. It outlives its panel, and draws only when something changes. */
export class Viewer {
  readonly canvas = document.createElement('canvas');
  /** The element that holds what `OverView` renders. */
  readonly overlayHost = document.createElement('div');
  readonly orbit = new OrbitCamera();
  readonly objects = new LayerObjects(
    () => this.invalidate(),
    async ({ object }) => {
      if (!this.renderer) return;
      await this.painter.compileAhead(this.renderer, object);
      await uploadAhead(this.renderer, object);
    },
  );
  readonly painter = new Painter(this.objects);
  /** The most points of one cloud that are drawn. */
  maxPoints = MAX_POINTS.software;
  /** Undefined until it is started; null if it cannot be made. */
  private renderer: WebGLRenderer | null | undefined;
  private maxTextureSide = MAX_TEXTURE_SIDE.software;
  private comparison: Comparison | undefined;
  /** In CSS pixels. Asking the canvas would make the page lay itself out on the spot. */
  size = { width: 1, height: 1 };
  private readonly loop = new DrawLoop(
    this.canvas,
    () => this.draw(),
    () => this.objects.isBusy,
  );
  private onPoseLeft: (() => void) | undefined;
  private readonly drawListeners = new Set<(view: DrawView) => void>();
  private readonly input = new PointerInput(this.canvas, {
    orbit: this.orbit,
    offsetOf: (at) => this.offsetOf(at),
    surfaceAt: async (at) => (await this.pick(at))?.point,
    onMove: () => this.lookThrough(undefined),
  });

  constructor() {
    this.canvas.ariaLabel = '3D view';
    this.overlayHost.style.display = 'contents';
  }

  /** For tools' own objects, in absolute coordinates. They are drawn after the layers. Call `invalidate` on a change. */
  get overlays(): Group {
    return this.painter.overlays;
  }

  /** That of the selected layer. Others are drawn converted to it, so they lie where a tool will take them to. */
  sharedFrame: Frame = UNKNOWN_FRAME;

  get viewpoint(): Viewpoint {
    return this.orbit.viewpoint;
  }

  /** Of all the visible layers. */
  get bounds(): Bounds | undefined {
    const all = this.objects.visibleBounds;
    return all.length > 0 ? unionOf(all) : undefined;
  }

  setViewpoint(viewpoint: Viewpoint): void {
    this.orbit.viewpoint = viewpoint;
    this.lookThrough(undefined);
  }

  /**
   * Views from a pose, or with undefined goes back to the viewpoint. `onLeft` is called when that happens, as it
   * does when the user moves the view, or when a pose with another `onLeft` takes over.
   */
  lookThrough(pose: ViewPose | undefined, onLeft?: () => void): void {
    const earlier = this.onPoseLeft;
    this.onPoseLeft = undefined;
    if (earlier !== onLeft) earlier?.();
    this.orbit.pose = pose;
    this.onPoseLeft = onLeft;
    this.invalidate();
  }

  /** Call it once Chromium has chosen a driver: before that it may drop the context. The first layer calls it too. */
  start(): void {
    if (this.renderer !== undefined) return;
    const device = drawsInSoftware() ? 'software' : 'hardware';
    this.maxPoints = MAX_POINTS[device];
    this.renderer = createRenderer(this.loop.surface, device === 'hardware');
    this.maxTextureSide = Math.min(MAX_TEXTURE_SIDE[device], this.renderer?.capabilities.maxTextureSize ?? Infinity);
    this.invalidate();
  }

  show(layers: Layer[], options: MeshOptions, comparison?: Comparison): void {
    if (layers.length > 0) this.start();
    this.comparison = comparison;
    const compared = comparison && [...comparison.leftIds, ...comparison.rightIds];
    this.objects.sync(
      compared ? layers.map((layer) => ({ ...layer, visible: compared.includes(layer.id) })) : layers,
      {
        ...options,
        maxPoints: this.maxPoints,
        maxTextureSide: this.maxTextureSide,
      },
      this.sharedFrame,
    );
  }

  /** Fits the layers in view, from where the view is or afresh with the first one's up axis. */
  fit(layers: Layer[], keepsDirection = false): void {
    const bounds = layers.flatMap((layer) => {
      const [own, motion] = [boundsToFrame(layer.data), motionOfModel(layer, this.sharedFrame)];
      return own ? [motion ? movedBounds(motion, own) : own] : [];
    });
    if (bounds.length === 0) return;
    this.lookThrough(undefined);
    const [, , width, height] = this.panes[0].viewport;
    const { up } = motionOfModel(layers[0], this.sharedFrame)?.rotation[1][1] === 0 ? this.sharedFrame : layers[0];
    this.orbit.fit(unionOf(bounds), keepsDirection ? this.viewpoint.up : up, width / height, keepsDirection);
  }

  resize(width: number, height: number): void {
    if (width === 0 || height === 0) return;
    this.size = { width, height };
    this.invalidate();
  }

  /** This and the three below return the function that undoes it. */
  capturePointer(handler: PointerHandler): () => void {
    return enrol(this.input.handlers, handler);
  }

  /** Only the newest listener hears a click. */
  onClick(listener: (event: PointerEvent) => void): () => void {
    return enrol(this.input.clickListeners, listener);
  }

  /** For clicks that no tool wants. */
  onSpareClick(listener: (event: PointerEvent) => void): () => void {
    return enrol(this.input.spareClickListeners, listener);
  }

  /** The listener is called before each frame. */
  onDraw(listener: (view: DrawView) => void): () => void {
    this.invalidate();
    return enrol(this.drawListeners, listener);
  }

  /** The opaque surface, point or line under the pointer, among the visible layers that `accepts`. */
  async pick(at: ScreenPoint, accepts: (layer: Layer) => boolean = () => true): Promise<LayerHit | undefined> {
    const { renderer } = this;
    if (!renderer || renderer.getContext().isContextLost()) return undefined;
    const { camera } = this.aim();
    const [pixel, pane] = this.locate(at);
    const hits = await Promise.all(
      this.objects
        .shownIn(pane.layerIds)
        .filter(accepts)
        .map(async (layer) => {
          const hit = await this.loop
            .alongside(this.painter.depthAt(renderer, camera, pane, pixel, layer))
            .catch(() => undefined);
          return hit ? [{ ...hit, layerId: layer.id }] : [];
        }),
    );
    const [best] = hits.flat().sort((a, b) => a.miss - b.miss || a.depth - b.depth);
    return best && { point: best.point, layerId: best.layerId };
  }

  rayAt(at: ScreenPoint): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(this.viewPointOf(at), this.aim().camera);
    return caster.ray;
  }

  /** From -1 to 1 across the pane under the pointer, rightwards and upwards. */
  viewPointOf(at: ScreenPoint): Vector2 {
    const [[x, y], { viewport }] = this.locate(at);
    return new Vector2((x - viewport[0]) / viewport[2], y / viewport[3]).multiplyScalar(2).subScalar(1);
  }

  /** Where a point is drawn: in the pane that has a layer alone, or else the last. Undefined behind the eye, or outside such a pane. */
  screenPointOf(point: Vec3, layerId = ''): ScreenPoint | undefined {
    const { camera } = this.orbit;
    const inView = new Vector3(...point).applyMatrix4(camera.matrixWorldInverse);
    if (camera.near > 0 && inView.z >= 0) return undefined;
    const { x, y } = inView.applyMatrix4(camera.projectionMatrix);
    const own = this.panes.find(({ layerIds }) => layerIds?.includes(layerId));
    if (own && Math.abs(x) > 1) return undefined;
    const [left, , width, height] = (own ?? (this.panes.at(-1) as Pane)).viewport.map(
      (pixels) => pixels / window.devicePixelRatio,
    );
    const box = this.canvas.getBoundingClientRect();
    return { clientX: box.left + left + ((x + 1) * width) / 2, clientY: box.top + ((1 - y) * height) / 2 };
  }

  async screenshot(): Promise<Blob | null> {
    await this.loop.invalidate();
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  invalidate(): void {
    void this.loop.invalidate();
  }

  private get panes(): Pane[] {
    const [width, height] = [this.size.width, this.size.height].map((side) =>
      Math.max(2, Math.floor(side * window.devicePixelRatio)),
    );
    return panesOf(width, height, this.comparison);
  }

  private locate({ clientX, clientY }: ScreenPoint): [[number, number], Pane] {
    const { left, bottom } = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, bottom - clientY].map((pixels) => pixels * window.devicePixelRatio);
    const { panes } = this;
    return [[x, y], panes.findLast(({ scissor }) => scissor[0] <= x) ?? panes[0]];
  }

  private offsetOf(at: ScreenPoint): [number, number] {
    const [[x, y], { viewport }] = this.locate(at);
    const [left, , width, height] = viewport;
    return [(x - left - width / 2) / height, 0.5 - y / height];
  }

  private aim(): DrawView {
    const [, , width, height] = this.panes[0].viewport;
    this.orbit.aim(width / height, this.bounds);
    return { camera: this.orbit.camera, width, height };
  }

  private draw(): WebGL2RenderingContext | undefined {
    if (!this.renderer) return undefined;
    const { width, height } = this.size;
    const { surface } = this.loop;
    if (
      surface.width !== Math.floor(width * devicePixelRatio) ||
      surface.height !== Math.floor(height * devicePixelRatio)
    )
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    const view = this.aim();
    this.objects.update(view);
    for (const listener of this.drawListeners) listener(view);
    this.renderer.info.reset();
    for (const pane of this.panes) this.painter.paint(this.renderer, view.camera, pane);
    // Tests and the benchmark read what was really drawn from here.
    this.canvas.dataset.points = String(this.renderer.info.render.points);
    return this.renderer.getContext() as WebGL2RenderingContext;
  }
}

function enrol<T>(members: Set<T>, member: T): () => void {
  members.add(member);
  return () => void members.delete(member);
}
