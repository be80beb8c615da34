import { ClampToEdgeWrapping, MirroredRepeatWrapping, NearestFilter, RepeatWrapping, Texture } from 'three';
import { getBlob } from '../../compute/core/store.ts';
import { type Material, type Texture as StoredTexture, texturesOf } from '../../compute/geometry/material.ts';
import { layerStore } from '../bridge.ts';
import { notify } from '../jobs/notices.ts';

const AS_STORED: ImageBitmapOptions = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' };
const WRAPPINGS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping } as const;

/** The materials' textures by the name of their blob, without any that cannot be decoded. */
export async function loadTextures(materials: Material[], maxSide: number): Promise<Map<string, Texture>> {
  const loaded = new Map<string, Texture>();
  for (const texture of texturesOf(materials)) {
    const bitmap = await decode(texture, maxSide);
    if (bitmap) loaded.set(texture.image.blob, textureOf(bitmap, texture));
    else notify('warning', `The texture ${texture.name} is damaged or of a kind that cannot be shown.`);
  }
  return loaded;
}

/** Chromium decodes a blob on another thread, and needs no URL for it, which the content policy would refuse. */
async function decode({ image, mediaType }: StoredTexture, maxSide: number): Promise<ImageBitmap | undefined> {
  const file = new Blob([await getBlob<Uint8Array<ArrayBuffer>>(layerStore, image, Uint8Array)], { type: mediaType });
  const options: ImageBitmapOptions = { ...AS_STORED, imageOrientation: 'flipY' };
  const full = await createImageBitmap(file, options).catch(() => undefined);
  const shrink = full ? maxSide / Math.max(full.width, full.height) : 1;
  if (!full || shrink >= 1) return full;
  const [resizeWidth, resizeHeight] = [full.width, full.height].map((side) => Math.max(1, Math.round(side * shrink)));
  full.close();
  // Resizing the bitmap, and not the file, would run on this thread.
  return createImageBitmap(file, { ...options, resizeWidth, resizeHeight, resizeQuality: 'medium' });
}

function textureOf(bitmap: ImageBitmap, { wrap = ['repeat', 'repeat'], isNearest }: StoredTexture): Texture {
  const texture = new Texture(bitmap);
  [texture.wrapS, texture.wrapT] = wrap.map((mode) => WRAPPINGS[mode]);
  if (isNearest) [texture.magFilter, texture.minFilter] = [NearestFilter, NearestFilter];
  texture.flipY = false;
  texture.needsUpdate = true;
  texture.addEventListener('dispose', () => bitmap.close());
  return texture;
}
