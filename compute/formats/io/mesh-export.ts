import type { Job } from '../../core/job.ts';
import { getBlob, type StoreReader } from '../../core/store.ts';
import { listed } from '../../core/wording.ts';
import type { Attribute } from '../../geometry/attribute.ts';
import { diagonalOf } from '../../geometry/bounds.ts';
import { type Material, TEXTURE_SLOTS, type TextureSlot } from '../../geometry/material.ts';
import { loadCoordinates, loadMeshShape, type Mesh, type MeshData } from '../../geometry/mesh.ts';

/** Rounding below this fraction of a mesh's size is no worse than the mesh's own float32. */
const HARMLESS_ROUNDING = 2 ** -22;

/** A mesh's triangles, with positions in float64 about zero where it has those. */
export interface ExportShape extends Pick<Mesh, 'origin' | 'bounds' | 'indices'> {
  positions: Float32Array | Float64Array;
}

export async function loadExportShape(store: StoreReader, data: MeshData): Promise<ExportShape> {
  if (!data.coordinates) return loadMeshShape(store, data);
  const indices = await getBlob(store, data.indices, Uint32Array);
  return { origin: [0, 0, 0], bounds: data.bounds, positions: await loadCoordinates(store, data), indices };
}

/** The largest error of writing the mesh's absolute coordinates as float32, or zero if it is harmless. */
export function float32Loss({ origin, positions, bounds }: ExportShape): number {
  const isWide = positions instanceof Float64Array;
  let loss = 0;
  for (let axis = 0; axis < 3; axis++) {
    if (origin[axis] === 0 && !isWide) continue;
    for (let at = axis; at < positions.length; at += 3) {
      const value = origin[axis] + positions[at];
      loss = Math.max(loss, Math.abs(value - Math.fround(value)));
    }
  }
  return isWide || loss > HARMLESS_ROUNDING * diagonalOf(bounds) ? loss : 0;
}

export function warnOfLostAttributes(job: Job, format: string, lost: readonly Attribute[], able = 'PLY'): void {
  if (lost.length === 0) return;
  const names = lost.map(({ name }) => name);
  job.warn(`${format} cannot hold ${listed(names, 'and')}; ${able} can`);
}

const SLOT_WORDS: Record<TextureSlot, string> = {
  color: 'colour textures',
  normal: 'normal maps',
  metallicRoughness: 'metallic-roughness maps',
  occlusion: 'occlusion maps',
  emissive: 'emissive maps',
};

/** The parts of a material that some format has no place for, each with whether a material uses it. */
const MATERIAL_PARTS = {
  colours: ({ color }) => color.some((value) => value !== 1),
  'metallic and roughness values': ({ metallic = 0, roughness = 1 }) => metallic !== 0 || roughness !== 1,
  emission: ({ emissive }) => emissive !== undefined,
  'texture transparency': ({ alphaMode, color }) => alphaMode === 'mask' || (alphaMode === 'blend' && color[3] === 1),
  'double-sidedness': ({ isDoubleSided }) => isDoubleSided === true,
  'unlit shading': ({ isUnlit }) => isUnlit === true,
  'texture clamping': ({ textures }) => Object.values(textures).some(({ wrap }) => wrap?.join() === 'clamp,clamp'),
  'mirrored or one-way texture wrapping': ({ textures }) =>
    Object.values(textures).some(({ wrap }) => wrap && wrap.join() !== 'clamp,clamp'),
} satisfies Record<string, (material: Material) => boolean>;

/** Warns of all that the materials use beyond what is `kept`. */
export function warnOfLostMaterialParts(
  job: Job,
  format: string,
  materials: readonly Material[],
  kept: readonly (TextureSlot | keyof typeof MATERIAL_PARTS)[],
): void {
  const isLost = (part: string): boolean => !kept.some((name) => name === part);
  const slots = TEXTURE_SLOTS.filter((slot) => isLost(slot) && materials.some(({ textures }) => textures[slot]));
  const parts = Object.entries(MATERIAL_PARTS).filter(([part, isUsedBy]) => isLost(part) && materials.some(isUsedBy));
  const lost = [...slots.map((slot) => SLOT_WORDS[slot]), ...parts.map(([part]) => part)];
  if (lost.length > 0) job.warn(`${format} cannot hold the materials' ${listed(lost, 'and')}; GLB can`);
}

/** Calls `write` on runs of `count` items, with progress between the given fractions. */
export async function inRuns(
  job: Job,
  count: number,
  [from, to]: [number, number],
  write: (first: number, end: number) => Promise<void>,
): Promise<void> {
  const run = 32_768;
  for (let first = 0; first < count; first += run) {
    await job.advance('Writing', from + ((to - from) * first) / count);
    await write(first, Math.min(count, first + run));
  }
}
