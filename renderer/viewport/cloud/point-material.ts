import { DataTexture, Matrix4, ShaderMaterial, Vector2 } from 'three';
import { NO_DATA_COLOR } from '../../../compute/display/categories.ts';
import type { ColorScale } from '../../../compute/display/color-scale.ts';
import { type Rgb, tableOf, UNSEEN_COLOR } from '../../../compute/display/colors.ts';
import { colorOf } from '../layer-object.ts';
import fragmentShader from '../shaders/points.frag.glsl?raw';
import vertexShader from '../shaders/points.vert.glsl?raw';

/** Values go through their scale on the GPU, so that a change of range reads nothing. */
export function pointMaterial(scale: ColorScale | undefined): ShaderMaterial {
  const texture = scale && new DataTexture(new Uint8Array(4 * 256), 256, 1);
  const material = new ShaderMaterial({
    vertexShader,
    fragmentShader,
    clipping: true,
    defines: scale ? { HAS_SCALE: '' } : {},
    uniforms: {
      viewHeight: { value: 1 },
      pointSize: { value: 1 },
      viewToCrop: { value: new Matrix4() },
      flatColor: { value: [0, 0, 0, 0] },
      cropSide: { value: 0 },
      scale: { value: texture },
      range: { value: new Vector2() },
      noDataColor: { value: colorOf(NO_DATA_COLOR) },
      unseenColor: { value: colorOf(UNSEEN_COLOR) },
    },
  });
  material.addEventListener('dispose', () => texture?.dispose());
  return material;
}

export function showStops(material: ShaderMaterial, stops: Rgb[]): void {
  const table = tableOf(stops);
  const texture: DataTexture = material.uniforms.scale.value;
  texture.image.data = new Uint8Array(4 * 256).map((_, at) => (at % 4 < 3 ? table[at - (at >> 2)] : 255));
  texture.needsUpdate = true;
}
