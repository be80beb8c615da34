import {
  type GLTF,
  type Material as GltfMaterial,
  type Texture as GltfTexture,
  TextureInfo,
} from '@gltf-transform/core';
import type { Job } from '../../core/job.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import {
  checkMaterialCount,
  type Material,
  plainMaterial,
  sampledTexture,
  type Texture,
  WRAP_MODES,
  type WrapMode,
} from '../../geometry/material.ts';
import { vec3 } from '../../geometry/vector.ts';
import { storeTexture, TextureFiles } from '../images/import-textures.ts';
import { srgbOfLinear } from '../images/srgb.ts';
import type { Companions } from '../io/companions.ts';
import { pathOfUri } from './container.ts';
import type { PrimitiveInstance } from './placements.ts';
import { triangleCountOf } from './primitive.ts';
import { filledSlotsOf, glossinessOf, WRAP_CODES } from './texture-slots.ts';

/** The materials that the placed primitives use, in order of first use. */
export async function readMaterials(
  job: Job,
  companions: Companions,
  placements: PrimitiveInstance[],
  triangleCount: number,
): Promise<Pick<RawMesh, 'materials' | 'triangleMaterials'>> {
  const used = [...new Set(placements.map(({ primitive }) => primitive.getMaterial()))];
  if (!used.some(Boolean)) return {};
  checkMaterialCount(used.length);

  const files = new TextureFiles(job, companions);
  const images = new Map<GltfTexture, Texture | undefined>();
  const importImage = (texture: GltfTexture): Promise<Texture | undefined> => {
    const bytes = texture.getImage();
    return bytes?.length
      ? storeTexture(job, texture.getName() || `image ${images.size + 1}`, bytes)
      : files.load(pathOfUri(texture.getURI()));
  };
  const materials: Material[] = [];
  for (const source of used) {
    const material = source ? factorsOf(source, `material ${materials.length + 1}`) : plainMaterial();
    if (source && glossinessOf(source)) job.warn("the materials' specular colours and gloss maps are not read");
    for (const { slot, texture, info } of source ? filledSlotsOf(source) : []) {
      if (!images.has(texture)) images.set(texture, await importImage(texture));
      const image = images.get(texture);
      const wrap: Texture['wrap'] = [wrapModeOf(info.getWrapS()), wrapModeOf(info.getWrapT())];
      if (image) material.textures[slot] = sampledTexture(image, wrap, isNearest(info));
    }
    materials.push(material);
  }

  // Such a material says only that the mesh is not metal, which goes without saying here.
  if (materials.length === 1 && JSON.stringify(materials[0]) === JSON.stringify(plainMaterial())) return {};

  const indexOf = new Map(used.map((material, index) => [material, index]));
  const triangleMaterials = new Uint16Array(triangleCount);
  let end = 0;
  for (const { primitive } of placements) {
    const first = end;
    end += triangleCountOf(primitive);
    triangleMaterials.fill(indexOf.get(primitive.getMaterial()) ?? 0, first, end);
  }
  return { materials, triangleMaterials };
}

function isNearest(info: TextureInfo): boolean {
  return (info.getMagFilter() ?? info.getMinFilter()) === TextureInfo.MagFilter.NEAREST;
}

function wrapModeOf(code: GLTF.TextureWrapMode): WrapMode {
  return WRAP_MODES.find((mode) => WRAP_CODES[mode] === code) ?? 'repeat';
}

/** Keeps a malformed value out of the layer, where it would spoil a saved project. */
function finite(value: number, fallback: number): number {
  return Number.isFinite(value) ? value : fallback;
}

function fraction(value: number): number {
  return Math.min(1, Math.max(0, finite(value, 1)));
}

function factorsOf(source: GltfMaterial, fallbackName: string): Material {
  const glossiness = glossinessOf(source);
  const color = glossiness?.getDiffuseFactor() ?? source.getBaseColorFactor();
  const emissive = vec3((c) => srgbOfLinear(fraction(source.getEmissiveFactor()[c])));
  const metallic = glossiness ? 0 : fraction(source.getMetallicFactor());
  const roughness = fraction(glossiness ? 1 - glossiness.getGlossinessFactor() : source.getRoughnessFactor());
  const [normalScale, occlusionStrength] = [
    finite(source.getNormalScale(), 1),
    fraction(source.getOcclusionStrength()),
  ];
  return {
    name: String(source.getName() || fallbackName),
    color: [...vec3((c) => srgbOfLinear(fraction(color[c]))), fraction(color[3])],
    textures: {},
    ...(metallic !== 0 && { metallic }),
    ...(roughness !== 1 && { roughness }),
    ...(emissive.some(Boolean) && { emissive }),
    ...(normalScale !== 1 && { normalScale }),
    ...(occlusionStrength !== 1 && { occlusionStrength }),
    ...(source.getAlphaMode() === 'BLEND' && { alphaMode: 'blend' }),
    ...(source.getAlphaMode() === 'MASK' && { alphaMode: 'mask', alphaCutoff: fraction(source.getAlphaCutoff()) }),
    ...(source.getDoubleSided() && { isDoubleSided: true }),
    ...(source.getExtension('KHR_materials_unlit') && { isUnlit: true }),
  };
}
