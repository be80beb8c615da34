import {
  BufferAttribute,
  BufferGeometry,
  Camera,
  DepthTexture,
  Mesh,
  type ShaderMaterial,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';

/** Where a pane is drawn, in device pixels from the canvas's lower left. */
export interface Area {
  viewport: [number, number, number, number];
  scissor: [number, number, number, number];
}

const COVERING_TRIANGLE = new BufferGeometry().setAttribute(
  'position',
  new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3),
);
export const NO_CAMERA = new Camera();

/** Runs a fragment shader on each pixel of the present target. */
export function drawPass(renderer: WebGLRenderer, material: ShaderMaterial): void {
  renderer.render(passOf(material), NO_CAMERA);
}

export function passOf(material: ShaderMaterial): Mesh {
  return Object.assign(new Mesh(COVERING_TRIANGLE, material), { frustumCulled: false });
}

/** Colour and depth as large as the canvas, which a later pass can read. */
export class Offscreen {
  readonly target = new WebGLRenderTarget(1, 1, { depthTexture: new DepthTexture(1, 1) });

  sizedFor(renderer: WebGLRenderer): WebGLRenderTarget {
    const { x, y } = renderer.getDrawingBufferSize(new Vector2());
    this.target.setSize(x, y);
    return this.target;
  }

  /** Clears the area, and has `draw` fill it. */
  fill(renderer: WebGLRenderer, { viewport, scissor }: Area, draw: () => void): void {
    const target = this.sizedFor(renderer);
    target.viewport.set(...viewport);
    target.scissor.set(...scissor);
    target.scissorTest = true;
    renderer.setRenderTarget(target);
    renderer.clear();
    draw();
    renderer.setRenderTarget(null);
  }
}
