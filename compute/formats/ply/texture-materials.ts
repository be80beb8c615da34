import type { Job } from '../../core/job.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { checkMaterialCount, type Material, plainMaterial } from '../../geometry/material.ts';
import type { Place } from '../format.ts';
import { TextureFiles } from '../images/import-textures.ts';
import { Companions } from '../io/companions.ts';
import { stemOf } from '../io/paths.ts';

/** A material for each of the header's textures that a triangle uses, and a plain one for any other triangles. */
export async function textureMaterials(
  job: Job,
  place: Place,
  textureFiles: string[],
  textureNumbers: Int32Array | undefined,
): Promise<Pick<RawMesh, 'materials' | 'triangleMaterials'>> {
  if (textureFiles.length === 0) return {};
  checkMaterialCount(textureFiles.length + 1);
  if (!textureNumbers && textureFiles.length > 1)
    job.warn('only the first texture is read: the faces have no "texnumber"');

  const used: number[] = textureNumbers ? [] : [0];
  const materialOf = new Int32Array(textureFiles.length + 1).fill(-1);
  const triangleMaterials = new Uint16Array(textureNumbers?.length ?? 0);
  for (let triangle = 0; textureNumbers && triangle < textureNumbers.length; triangle++) {
    const number = Math.min(textureNumbers[triangle] >>> 0, textureFiles.length);
    if (materialOf[number] < 0) materialOf[number] = used.push(number) - 1;
    triangleMaterials[triangle] = materialOf[number];
  }

  const files = new TextureFiles(job, new Companions(place));
  const materials: Material[] = [];
  for (const number of used) {
    // MeshLab lets "<this>" stand for the model's own name.
    const name = textureFiles.at(number)?.replace('<this>', () => stemOf(place.path));
    const color = name === undefined ? undefined : await files.load(name);
    materials.push(color ? { ...plainMaterial(stemOf(color.name)), textures: { color } } : plainMaterial());
  }
  return materials.some(({ textures }) => textures.color) ? { materials, triangleMaterials } : {};
}
