import { AmbientLight, ColorManagement, DirectionalLight, LinearSRGBColorSpace, Scene, WebGLRenderer } from 'three';
import { BACKGROUND } from '../../compute/display/colors.ts';
import { boundsToFrame } from '../../compute/display/framing.ts';
import type { Viewpoint } from '../../compute/formats/project/project.ts';
import { unionOf } from '../../compute/geometry/bounds.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { notify } from '../jobs/notices.ts';
import { colorOf } from './layer-object.ts';
import { LayerObjects } from './layer-objects.ts';
import { OrbitCamera } from './orbit-camera.ts';

const MAX_POINTS = { hardware: 8_000_000, software: 600_000 };
const MAX_TEXTURE_SIDE = { hardware: 8192, software: 2048 };

/** Two layers, each drawn alone on its side of a divider. */
export interface Wipe {
  leftId: string;
  rightId: string;
  /** From 0 at the left edge to 1. */
  at: number;
}

// Colours are shown as the files give them, with no conversion on the way in or out.
ColorManagement.enabled = false;

/** The 3D view. It outlives its panel, and draws only when something changes. */
export class Viewer {
  readonly canvas = document.createElement('canvas');
  /** The most points of one cloud that are drawn. */
  maxPoints = MAX_POINTS.software;
  /** Undefined until there is something to draw; null if it cannot be made. */
  private renderer: WebGLRenderer | null | undefined;
  private maxTextureSide = MAX_TEXTURE_SIDE.software;
  private wipe: Wipe | undefined;
  private size = { width: 1, height: 1 };
  private readonly scene = new Scene();
  private readonly orbit = new OrbitCamera(this.canvas, () => this.invalidate());
  private readonly objects = new LayerObjects(() => this.invalidate());
  private isDrawPending = false;

  constructor() {
    const headlight = new DirectionalLight(0xffffff, 2.4);
    headlight.position.set(-0.35, 0.6, 0.72);
    this.orbit.camera.add(headlight, headlight.target);
    this.scene.add(this.orbit.camera, new AmbientLight(0xffffff, 0.85), this.objects.group);
    this.scene.background = colorOf(BACKGROUND);
    // three.js uploads everything again by itself, from the arrays that the objects keep.
    for (const event of ['webglcontextlost', 'webglcontextrestored'])
      this.canvas.addEventListener(event, () => this.invalidate());
  }

  get viewpoint(): Viewpoint {
    return this.orbit.viewpoint;
  }

  setViewpoint(viewpoint: Viewpoint): void {
    this.orbit.setViewpoint(viewpoint);
  }

  show(layers: Layer[], hasWireframe: boolean, wipe?: Wipe): void {
    if (layers.length > 0 && this.renderer === undefined) this.startRenderer();
    this.wipe = wipe;
    this.objects.sync(
      wipe ? layers.map((layer) => ({ ...layer, visible: [wipe.leftId, wipe.rightId].includes(layer.id) })) : layers,
      { maxPoints: this.maxPoints, maxTextureSide: this.maxTextureSide, hasWireframe },
    );
  }

  /** Fits the layers in view, with the first one's up axis. */
  frame(layers: Layer[], keepsDirection = false): void {
    const bounds = layers.flatMap(({ data }) => boundsToFrame(data) ?? []);
    if (bounds.length > 0) this.orbit.fit(unionOf(bounds), layers[0].up, keepsDirection);
  }

  resize(width: number, height: number): void {
    if (width === 0 || height === 0) return;
    this.size = { width, height };
    this.renderer?.setDrawingBufferSize(width, height, window.devicePixelRatio);
    this.orbit.camera.aspect = width / height;
    this.draw();
  }

  /** Not at start-up, when Chromium may still be choosing a driver and would drop the context. */
  private startRenderer(): void {
    const isSoftware = drawsInSoftware();
    this.maxPoints = MAX_POINTS[isSoftware ? 'software' : 'hardware'];
    this.renderer = createRenderer(this.canvas, !isSoftware);
    this.maxTextureSide = Math.min(
      MAX_TEXTURE_SIDE[isSoftware ? 'software' : 'hardware'],
      this.renderer?.capabilities.maxTextureSize ?? Infinity,
    );
    this.resize(this.size.width, this.size.height);
  }

  private invalidate(): void {
    this.canvas.ariaBusy = 'true';
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      this.draw();
      this.canvas.ariaBusy = String(this.objects.isBuilding || Boolean(this.renderer?.getContext().isContextLost()));
    });
  }

  private draw(): void {
    const bounds = this.objects.visibleBounds;
    if (bounds.length > 0) this.orbit.clipTo(unionOf(bounds));
    const { wipe } = this;
    const { width } = this.size;
    if (wipe) {
      const divider = Math.round(wipe.at * width);
      this.drawStrip(0, divider, wipe.leftId);
      this.drawStrip(divider, width, wipe.rightId);
    } else this.drawStrip(0, width);
  }

  private drawStrip(left: number, right: number, onlyId?: string): void {
    if (!this.renderer || left === right) return;
    this.objects.reveal(onlyId);
    this.renderer.setScissorTest(onlyId !== undefined);
    this.renderer.setScissor(left, 0, right - left, this.size.height);
    this.renderer.render(this.scene, this.orbit.camera);
  }
}

function drawsInSoftware(): boolean {
  const context = new OffscreenCanvas(1, 1).getContext('webgl2');
  const info = context?.getExtension('WEBGL_debug_renderer_info');
  const name = info ? String(context?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : '';
  context?.getExtension('WEBGL_lose_context')?.loseContext();
  return /swiftshader|llvmpipe|basic render/i.test(name);
}

function createRenderer(canvas: HTMLCanvasElement, antialias: boolean): WebGLRenderer | null {
  try {
    const renderer = new WebGLRenderer({ canvas, antialias, powerPreference: 'high-performance' });
    renderer.outputColorSpace = LinearSRGBColorSpace;
    return renderer;
  } catch {
    notify('error', 'WebGL 2 is not available, so nothing can be drawn. Tools and exports still work.');
    return null;
  }
}
