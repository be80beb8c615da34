import { OrthographicCamera, ShaderMaterial, type WebGLRenderer } from 'three';
import type { DrawView } from './layer-object.ts';
import { type Area, drawPass, NO_CAMERA, type Offscreen, passOf } from './offscreen.ts';
import fragmentShader from './shaders/eye-dome.frag.glsl?raw';
import vertexShader from './shaders/pass.vert.glsl?raw';

const material = new ShaderMaterial({
  vertexShader,
  fragmentShader,
  uniforms: Object.fromEntries(
    ['colors', 'depths', 'near', 'far', 'span', 'reach'].map((name) => [name, { value: null }]),
  ),
});

export function compileEyeDome(renderer: WebGLRenderer): void {
  renderer.compile(passOf(material), NO_CAMERA);
}

/** Puts what `draw` draws on the canvas with eye-dome lighting, depth included. */
export function drawWithEyeDome(
  renderer: WebGLRenderer,
  offscreen: Offscreen,
  area: Area,
  camera: DrawView['camera'],
  draw: () => void,
): void {
  offscreen.fill(renderer, area, draw);
  const values = {
    colors: offscreen.target.texture,
    depths: offscreen.target.depthTexture,
    near: camera.near,
    far: camera.far,
    span: camera instanceof OrthographicCamera ? 2 * camera.top : 0,
    reach: Math.max(1, Math.round(window.devicePixelRatio)),
  };
  for (const [name, value] of Object.entries(values)) material.uniforms[name].value = value;
  drawPass(renderer, material);
}
