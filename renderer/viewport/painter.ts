import { AmbientLight, DirectionalLight, Group, type Object3D, type Plane, Scene, type WebGLRenderer } from 'three';
import { BACKGROUND, type Rgb } from '../../compute/display/colors.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { nextTask } from '../next-task.ts';
import { type DepthHit, pickDepth } from './depth-picker.ts';
import { compileEyeDome, drawWithEyeDome } from './eye-dome.ts';
import { untilFinished } from './fence.ts';
import { viewOf } from './kinds.ts';
import { colorOf, type DrawView } from './layer-object.ts';
import type { LayerObjects } from './layer-objects.ts';
import { NO_CAMERA, Offscreen } from './offscreen.ts';
import type { Pane } from './panes.ts';

type ViewCamera = DrawView['camera'];

/** Draws panes: the layers, cut by the section planes, and then whatever lies over them. */
export class Painter {
  readonly overlays = new Group();
  background: Rgb = BACKGROUND;
  sectionPlanes: Plane[] = [];
  hasEyeDome = true;
  private readonly scene = new Scene();
  private readonly lights = new Group();
  private readonly offscreen = new Offscreen();

  constructor(private readonly objects: LayerObjects) {
    const headlight = new DirectionalLight(0xffffff, 2.4);
    headlight.position.set(-0.35, 0.6, 0.72);
    this.lights.add(headlight, headlight.target, new AmbientLight(0xffffff, 0.85));
    this.scene.add(this.lights, objects.group, this.overlays);
  }

  /** Has the GPU's process build an object's shaders now, so that its first frame need not wait for them. */
  async compileAhead(renderer: WebGLRenderer, object: Object3D): Promise<void> {
    await nextTask();
    renderer.compile(object, NO_CAMERA, this.scene);
    compileEyeDome(renderer);
    const context = renderer.getContext() as WebGL2RenderingContext;
    await untilFinished(context);
    // Each of these waits for an answer from that process, which is idle now.
    for (const program of renderer.info.programs ?? []) if (!context.isContextLost()) program.getUniforms();
    await nextTask();
    if (!context.isContextLost()) renderer.initRenderTarget(this.offscreen.sizedFor(renderer));
  }

  paint(renderer: WebGLRenderer, camera: ViewCamera, pane: Pane): void {
    const inCssPixels = (box: Pane['viewport']): Pane['viewport'] =>
      box.map((value) => value / renderer.getPixelRatio()) as Pane['viewport'];
    renderer.setViewport(...inCssPixels(pane.viewport));
    renderer.setScissor(...inCssPixels(pane.scissor));
    renderer.setScissorTest(true);
    renderer.setClearColor(colorOf(this.background));
    renderer.clear();
    this.lights.quaternion.copy(camera.quaternion);

    const layers = this.objects.shownIn(pane.layerIds);
    for (const { id } of layers) this.objects.objectOf(id)?.cap?.(this.sectionPlanes);
    const domed = layers.filter(({ data }) => this.hasEyeDome && viewOf(data).isUnlit);
    if (domed.length > 0)
      drawWithEyeDome(renderer, this.offscreen, pane, camera, () => this.drawLayers(renderer, camera, domed));
    this.drawLayers(
      renderer,
      camera,
      layers.filter((layer) => !domed.includes(layer)),
    );
    this.objects.reveal([]);
    this.overlays.visible = true;
    renderer.render(this.scene, camera);
  }

  /** `pixel` is in device pixels from the canvas's lower left. */
  depthAt(
    renderer: WebGLRenderer,
    camera: ViewCamera,
    pane: Pane,
    pixel: [number, number],
    layer: Layer,
  ): Promise<DepthHit | undefined> {
    return pickDepth(renderer, this.offscreen, pane.viewport, camera, pixel, () =>
      this.drawLayers(renderer, camera, [layer]),
    );
  }

  private drawLayers(renderer: WebGLRenderer, camera: ViewCamera, layers: Layer[]): void {
    this.objects.reveal(layers);
    this.overlays.visible = false;
    renderer.clippingPlanes = this.sectionPlanes;
    renderer.render(this.scene, camera);
    renderer.clippingPlanes = [];
  }
}
