import type { Job } from '../../core/job.ts';
import { counted, quoted } from '../../core/wording.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { checkMaterialCount, type Material, plainMaterial } from '../../geometry/material.ts';
import { sequence } from '../../geometry/records.ts';
import type { CornerAttribute } from '../../geometry/split-seams.ts';
import type { Place } from '../format.ts';
import type { ObjParser } from './parser.ts';

export interface AssignedMaterials extends Pick<RawMesh, 'materials' | 'triangleMaterials'> {
  /** For each material: see `MaterialLibrary.mappingOf`. */
  mappings?: number[][];
}

/** The materials that faces use, in order of first use. None if no library defines any of them. */
export async function assignMaterials(
  job: Job,
  place: Place,
  { libraries, materialRuns, faces: { triangleCount } }: ObjParser,
): Promise<AssignedMaterials> {
  const runs = materialRuns.filter(({ first }) => first < triangleCount);
  const names = [...new Set(runs.map(({ name }) => name))];
  if (libraries.size === 0 && names.every((name) => name === '')) return {};
  checkMaterialCount(names.length);

  const { MaterialLibrary } = await import('./read-mtl.ts');
  const library = await MaterialLibrary.open(job, place, [...libraries]);
  const found: (Material | undefined)[] = [];
  for (const name of names) found.push(await library.load(name, names.length === 1));
  const unknown = names.filter((name, index) => name !== '' && !found[index]);
  if (unknown.length > 0 && library.isWhole) {
    const more = unknown.length > 1 ? ` and ${counted(unknown.length - 1, 'other')}` : '';
    job.warn(`no material file defines ${quoted(unknown[0])}${more}`);
  }
  if (!found.some(Boolean)) return {};

  const materials = found.map((material, index) => material ?? plainMaterial(names[index] || undefined));
  const mappings = materials.map((material) => library.mappingOf(material));
  if (materials.length === 1) return { materials, mappings };
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const triangleMaterials = new Uint16Array(triangleCount);
  for (const [run, { first, name }] of runs.entries())
    triangleMaterials.fill(indexOf.get(name) ?? 0, first, runs[run + 1]?.first);
  return { materials, triangleMaterials, mappings };
}

/** Texture coordinates with each material's scale and offset worked in, since a mesh keeps none of its own. */
export function mappedUvs(uvs: CornerAttribute, { mappings, triangleMaterials }: AssignedMaterials): CornerAttribute {
  if (!mappings?.some((mapping) => mapping.join() !== '1,1,0,0')) return uvs;
  const values = new Float32Array(3 * uvs.corners.length);
  for (const [corner, triple] of uvs.corners.entries()) {
    const mapping = mappings[triangleMaterials?.[Math.floor(corner / 3)] ?? 0];
    for (const axis of [0, 1])
      values[3 * corner + axis] = uvs.values[3 * triple + axis] * mapping[axis] + mapping[2 + axis];
  }
  return { ...uvs, values, corners: sequence(uvs.corners.length) };
}
