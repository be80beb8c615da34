import type { BlobRef } from '../core/store.ts';

export const TEXTURE_SLOTS = ['color', 'normal', 'metallicRoughness', 'occlusion', 'emissive'] as const;
export type TextureSlot = (typeof TEXTURE_SLOTS)[number];

/** An image as its file held it. Tools pass it on untouched. */
export interface Texture {
  name: string;
  mediaType: string;
  image: BlobRef;
}

export interface Material {
  name: string;
  /** Red, green, blue and opacity from 0 to 1, as displayed (sRGB). It multiplies the colour texture. */
  color: [number, number, number, number];
  textures: Partial<Record<TextureSlot, Texture>>;
}
