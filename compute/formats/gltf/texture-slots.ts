import { type GLTF, type Material, type Texture, TextureInfo } from '@gltf-transform/core';
import type { PBRSpecularGlossiness } from '@gltf-transform/extensions';
import { TEXTURE_SLOTS, type TextureSlot, type WrapMode } from '../../geometry/material.ts';

/** What each slot is called in the library's getters and setters. */
export const SLOT_NAMES = {
  color: 'BaseColor',
  normal: 'Normal',
  metallicRoughness: 'MetallicRoughness',
  occlusion: 'Occlusion',
  emissive: 'Emissive',
} as const satisfies Record<TextureSlot, string>;

export const WRAP_CODES: Record<WrapMode, GLTF.TextureWrapMode> = {
  repeat: TextureInfo.WrapMode.REPEAT,
  clamp: TextureInfo.WrapMode.CLAMP_TO_EDGE,
  mirror: TextureInfo.WrapMode.MIRRORED_REPEAT,
};

export interface FilledSlot {
  slot: TextureSlot;
  texture: Texture;
  info: TextureInfo;
}

/** The older way to describe a material, whose diffuse colour stands in for the base colour. */
export function glossinessOf(material: Material): PBRSpecularGlossiness | null {
  return material.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
}

export function filledSlotsOf(material: Material): FilledSlot[] {
  return TEXTURE_SLOTS.flatMap((slot) => {
    const glossiness = slot === 'color' ? glossinessOf(material) : null;
    const texture = glossiness?.getDiffuseTexture() ?? material[`get${SLOT_NAMES[slot]}Texture`]();
    const info = glossiness?.getDiffuseTextureInfo() ?? material[`get${SLOT_NAMES[slot]}TextureInfo`]();
    return texture && info ? [{ slot, texture, info }] : [];
  });
}
