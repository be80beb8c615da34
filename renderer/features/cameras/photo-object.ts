import {
  BufferAttribute,
  DataTexture,
  DoubleSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  Matrix3,
  Mesh,
  ShaderMaterial,
} from 'three';
import type { PhotoSheet } from '../../../compute/display/photo-sheet.ts';
import type { Rotation } from '../../../compute/geometry/camera.ts';
import { viewer } from '../../viewport/editor-viewer.ts';
import { geometryOf } from '../../viewport/layer-object.ts';
import fragmentShader from './photo.frag.glsl?raw';
import vertexShader from './photo.vert.glsl?raw';

export interface PhotoPicture {
  width: number;
  height: number;
  /** Red, green, blue and opacity, from the top row down. */
  pixels: Uint8Array;
}

const material = new ShaderMaterial({
  vertexShader,
  fragmentShader,
  uniforms: { photo: { value: null }, opacity: { value: 1 }, toWorld: { value: new Matrix3() } },
  transparent: true,
  depthTest: false,
  depthWrite: false,
  side: DoubleSide,
});

export function setPhotoOpacity(opacity: number): void {
  material.uniforms.opacity.value = opacity;
  viewer.invalidate();
}

/** Lays a photo over the view from its own camera. Returns the function that takes it away. */
export function showPhoto({ width, height, pixels }: PhotoPicture, sheet: PhotoSheet, rotation: Rotation): () => void {
  const texture = new DataTexture(pixels, width, height);
  Object.assign(texture, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter });
  texture.needsUpdate = true;
  material.uniforms.photo.value = texture;
  material.uniforms.toWorld.value.fromArray(rotation.flat());
  const geometry = geometryOf(sheet.rays)
    .setAttribute('uv', new BufferAttribute(sheet.places, 2))
    .setIndex(new BufferAttribute(sheet.triangles, 1));
  const mesh = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
  viewer.overlays.add(mesh);
  viewer.invalidate();
  return () => {
    mesh.removeFromParent();
    geometry.dispose();
    texture.dispose();
    viewer.invalidate();
  };
}
