import { InputError } from '../core/errors.ts';
import type { BlobRef } from '../core/store.ts';
import { grouped } from '../core/wording.ts';

/** A triangle names its material in 16 bits. */
export const MAX_MATERIALS = 65_536;

export const TEXTURE_SLOTS = ['color', 'normal', 'metallicRoughness', 'occlusion', 'emissive'] as const;
export type TextureSlot = (typeof TEXTURE_SLOTS)[number];

export const WRAP_MODES = ['repeat', 'clamp', 'mirror'] as const;
export type WrapMode = (typeof WRAP_MODES)[number];
export const ALPHA_MODES = ['mask', 'blend'] as const;

/** An image as its file held it. Tools pass it on untouched. */
export interface Texture {
  name: string;
  mediaType: string;
  image: BlobRef;
  /** Along u and v. Absent where both repeat. */
  wrap?: [WrapMode, WrapMode];
  /** Whether its pixels are drawn as squares, unblended, as a palette or pixel art needs. */
  isNearest?: boolean;
}

/** An image with the way that one material reads it. */
export function sampledTexture(image: Texture, wrap: [WrapMode, WrapMode], isNearest: boolean): Texture {
  return { ...image, ...(wrap.some((mode) => mode !== 'repeat') && { wrap }), ...(isNearest && { isNearest }) };
}

export interface Material {
  name: string;
  /** Red, green, blue and opacity from 0 to 1, as displayed (sRGB). It multiplies the colour texture. */
  color: [number, number, number, number];
  textures: Partial<Record<TextureSlot, Texture>>;
  /** From 0 to 1; absent means 0. */
  metallic?: number;
  /** From 0 to 1; absent means 1. */
  roughness?: number;
  /** As displayed (sRGB). It multiplies the emissive texture; absent means black. */
  emissive?: [number, number, number];
  normalScale?: number;
  occlusionStrength?: number;
  /** Absent for an opaque material. */
  alphaMode?: (typeof ALPHA_MODES)[number];
  alphaCutoff?: number;
  isDoubleSided?: boolean;
  /** Shown without lighting, as suits a photographed surface. */
  isUnlit?: boolean;
}

/** For the triangles that have no material, in a mesh where others do. */
export function plainMaterial(name = 'default'): Material {
  return { name, color: [1, 1, 1, 1], textures: {} };
}

export function checkMaterialCount(count: number): void {
  if (count > MAX_MATERIALS) {
    throw new InputError(`the mesh has more than ${grouped(MAX_MATERIALS)} materials, which is the limit`);
  }
}

/** One texture for each distinct image. */
export function texturesOf(materials: readonly Material[] = []): Texture[] {
  const all = materials.flatMap(({ textures }) => Object.values(textures));
  return [...new Map(all.map((texture) => [texture.image.blob, texture])).values()];
}
