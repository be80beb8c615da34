import { Matrix4, NoBlending, ShaderMaterial, Vector2, Vector3, type WebGLRenderer, WebGLRenderTarget } from 'three';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import type { DrawView } from './layer-object.ts';
import { type Area, drawPass, type Offscreen } from './offscreen.ts';
import vertexShader from './shaders/pass.vert.glsl?raw';
import fragmentShader from './shaders/read-depth.frag.glsl?raw';

/** How far from the pointer, in pixels, a thin line or a lone point is still hit. */
const REACH = 6;
const SIDE = 2 * REACH + 1;

const readable = new WebGLRenderTarget(SIDE, SIDE, { depthBuffer: false });
const material = new ShaderMaterial({
  vertexShader,
  fragmentShader,
  blending: NoBlending,
  uniforms: { depths: { value: null }, corner: { value: new Vector2() } },
});

export interface DepthHit {
  point: Vec3;
  /** From 0 at the near plane to 1. */
  depth: number;
  /** In pixels from the pointer. */
  miss: number;
}

/** What `draw` puts nearest to a pixel. It reads the depths that the GPU drew, so it costs no search of the data. */
export async function pickDepth(
  renderer: WebGLRenderer,
  offscreen: Offscreen,
  viewport: Area['viewport'],
  camera: DrawView['camera'],
  [x, y]: [number, number],
  draw: () => void,
): Promise<DepthHit | undefined> {
  const [left, bottom] = [Math.floor(x) - REACH, Math.floor(y) - REACH];
  offscreen.fill(renderer, { viewport, scissor: [left, bottom, SIDE, SIDE] }, draw);
  material.uniforms.depths.value = offscreen.target.depthTexture;
  material.uniforms.corner.value.set(left, bottom);
  renderer.setRenderTarget(readable);
  drawPass(renderer, material);
  renderer.setRenderTarget(null);
  // The view may have moved by the time that the depths arrive.
  const [toView, toWorld] = [new Matrix4().copy(camera.projectionMatrixInverse), camera.matrixWorld.clone()];
  const depths = new Float32Array(SIDE * SIDE);
  await renderer.readRenderTargetPixelsAsync(readable, 0, 0, SIDE, SIDE, new Uint8Array(depths.buffer));

  let best: DepthHit | undefined;
  for (const [index, depth] of depths.entries()) {
    const [column, row] = [index % SIDE, Math.floor(index / SIDE)];
    const miss = Math.hypot(column - REACH, row - REACH);
    if (!(depth > 0 && depth < 1) || miss >= (best?.miss ?? Infinity)) continue;
    const place = new Vector3(
      (left + column + 0.5 - viewport[0]) / viewport[2],
      (bottom + row + 0.5 - viewport[1]) / viewport[3],
      depth,
    );
    best = {
      point: place.multiplyScalar(2).subScalar(1).applyMatrix4(toView).applyMatrix4(toWorld).toArray(),
      depth,
      miss,
    };
  }
  return best;
}
