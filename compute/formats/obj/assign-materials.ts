import type { Job } from '../../core/job.ts';
import { counted, quoted } from '../../core/wording.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { checkMaterialCount, type Material, plainMaterial } from '../../geometry/material.ts';
import type { Place } from '../format.ts';
import type { ObjParser } from './parser.ts';

/** The materials that faces use, in order of first use. None if no library defines any of them. */
export async function assignMaterials(
  job: Job,
  place: Place,
  { libraries, materialRuns, faces: { triangleCount } }: ObjParser,
): Promise<Pick<RawMesh, 'materials' | 'triangleMaterials'>> {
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
  if (materials.length === 1) return { materials };
  const indexOf = new Map(names.map((name, index) => [name, index]));
  const triangleMaterials = new Uint16Array(triangleCount);
  for (const [run, { first, name }] of runs.entries())
    triangleMaterials.fill(indexOf.get(name) ?? 0, first, runs[run + 1]?.first);
  return { materials, triangleMaterials };
}
