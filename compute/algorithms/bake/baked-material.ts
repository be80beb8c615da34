import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { listed } from '../../core/wording.ts';
import { imageSize } from '../../formats/images/codecs.ts';
import { JPEG, PNG } from '../../formats/images/image-types.ts';
import { type Material, plainMaterial } from '../../geometry/material.ts';
import type { MeshData } from '../../geometry/mesh.ts';

/** Charts and their gutters waste some of an atlas, and a triangle takes a few texels to show. */
const TEXELS_PER_TRIANGLE = 3;
/** For a mesh with no colours. On white, a viewer's highlights would burn out the detail. */
const PLAIN_GREY: Material['color'] = [0.8, 0.8, 0.8, 1];

/** How many texels it takes to hold a mesh's triangles and its colour textures. */
export async function detailOf({ store }: Job, { triangleCount, materials = [] }: MeshData): Promise<number> {
  const images = new Map(materials.flatMap(({ textures: { color } }) => (color ? [[color.image.blob, color]] : [])));
  let pixels = 0;
  for (const { image, mediaType } of images.values()) {
    if (mediaType !== PNG && mediaType !== JPEG) continue;
    try {
      const { width, height } = await imageSize(await getBlob(store, image, Uint8Array));
      pixels += width * height;
    } catch {
      // Decoding it for its colours gives the warning.
    }
  }
  return Math.max(TEXELS_PER_TRIANGLE * triangleCount, pixels);
}

/** One material with the baked maps, and with the finish that all of the source's materials agree on. */
export function bakedMaterial(job: Job, sources: Material[], textures: Material['textures']): Material {
  const lost = new Set<string>();
  for (const { textures, emissive, alphaMode } of sources) {
    if (textures.normal) lost.add('normal maps');
    if (textures.metallicRoughness) lost.add('metallic and roughness maps');
    if (emissive) lost.add('emission');
    if (alphaMode) lost.add('transparency');
  }
  if (lost.size > 0) job.warn(`the baked material leaves out the original's ${listed([...lost], 'and')}`);
  const agreed = (key: 'metallic' | 'roughness'): Partial<Material> => {
    const value = sources[0]?.[key];
    const isAgreed = sources.every((source) => source[key] === value && !source.textures.metallicRoughness);
    return isAgreed && value !== undefined ? { [key]: value } : {};
  };
  return {
    ...plainMaterial('baked'),
    ...(!textures.color && { color: PLAIN_GREY }),
    ...agreed('metallic'),
    ...agreed('roughness'),
    ...(sources.some(({ isDoubleSided }) => isDoubleSided) && { isDoubleSided: true }),
    textures,
  };
}
