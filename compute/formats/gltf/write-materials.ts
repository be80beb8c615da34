import {
  type Document,
  type Material as GltfMaterial,
  type Texture as GltfTexture,
  TextureInfo,
} from '@gltf-transform/core';
import { EXTTextureWebP, KHRMaterialsUnlit, KHRTextureBasisu } from '@gltf-transform/extensions';
import type { Job } from '../../core/job.ts';
import { quoted } from '../../core/wording.ts';
import { type Material, TEXTURE_SLOTS, texturesOf } from '../../geometry/material.ts';
import { vec3 } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import { exportedImage, imageFileName } from '../images/export-textures.ts';
import { JPEG, KTX2, PNG, WEBP } from '../images/image-types.ts';
import { linearOfSrgb } from '../images/srgb.ts';
import { SLOT_NAMES, WRAP_CODES } from './texture-slots.ts';

export async function addMaterials(
  job: Job,
  document: Document,
  materials: Material[],
  hasUvs: boolean,
  destination: Destination,
): Promise<GltfMaterial[]> {
  const images = new Map<string, GltfTexture>();
  for (const [index, texture] of texturesOf(materials).entries()) {
    const { name, mediaType } = texture;
    if (!hasUvs) job.warn('left out the textures: the mesh has no texture coordinates');
    else if (![PNG, JPEG, WEBP, KTX2].includes(mediaType))
      job.warn(`glTF cannot hold the texture ${quoted(name)}, which is not PNG or JPEG; OBJ can`);
    else {
      if (mediaType === WEBP) document.createExtension(EXTTextureWebP).setRequired(true);
      if (mediaType === KTX2) document.createExtension(KHRTextureBasisu).setRequired(true);
      const bytes = await exportedImage(job, texture, materials, destination);
      const uri = encodeURIComponent(imageFileName(destination.path, index, bytes));
      images.set(texture.image.blob, document.createTexture(name).setImage(bytes).setMimeType(mediaType).setURI(uri));
    }
  }
  return materials.map((material) => addMaterial(document, material, images));
}

function addMaterial(document: Document, material: Material, images: Map<string, GltfTexture>): GltfMaterial {
  const { color, emissive = [0, 0, 0], alphaMode = color[3] < 1 ? 'blend' : undefined } = material;
  const added = document
    .createMaterial(material.name)
    .setBaseColorFactor([...vec3((c) => linearOfSrgb(color[c])), color[3]])
    .setEmissiveFactor(vec3((c) => linearOfSrgb(emissive[c])))
    .setMetallicFactor(material.metallic ?? 0)
    .setRoughnessFactor(material.roughness ?? 1)
    .setNormalScale(material.normalScale ?? 1)
    .setOcclusionStrength(material.occlusionStrength ?? 1)
    .setAlphaMode(alphaMode === 'mask' ? 'MASK' : alphaMode ? 'BLEND' : 'OPAQUE')
    .setAlphaCutoff(material.alphaCutoff ?? 0.5)
    .setDoubleSided(material.isDoubleSided ?? false);
  if (material.isUnlit)
    added.setExtension(KHRMaterialsUnlit.EXTENSION_NAME, document.createExtension(KHRMaterialsUnlit).createUnlit());
  for (const slot of TEXTURE_SLOTS) {
    const texture = material.textures[slot];
    const image = texture && images.get(texture.image.blob);
    if (!image) continue;
    const [alongU, alongV] = texture.wrap ?? ['repeat', 'repeat'];
    added[`set${SLOT_NAMES[slot]}Texture`](image);
    const info = added[`get${SLOT_NAMES[slot]}TextureInfo`]();
    info?.setWrapS(WRAP_CODES[alongU]).setWrapT(WRAP_CODES[alongV]);
    if (texture.isNearest)
      info?.setMagFilter(TextureInfo.MagFilter.NEAREST).setMinFilter(TextureInfo.MinFilter.NEAREST);
  }
  return added;
}
