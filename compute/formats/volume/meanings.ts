// The ways in which samples become voxels.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isNumberType, type NumberType } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import type { ColumnFormat } from '../../geometry/attribute.ts';
import { INTENSITY, MATERIAL, MAX_LABEL, type VoxelData, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { overlapOfSegments } from '../../geometry/voxel-labels.ts';
import { LabelCheck } from './survey.ts';
import type { VolumeFile } from './volume.ts';

export interface Meaning {
  /** Absent for a plain mask. */
  format?: ColumnFormat & { type: NumberType };
  /** Whether a voxel whose samples are all stored as zero is empty. */
  isZeroEmpty: boolean;
  /**
   * What to store for the voxel whose samples start at `at`, or NaN to leave it empty. Without it, every voxel is set
   * and keeps its sample.
   */
  valueAt?: (samples: Float64Array, at: number) => number;
  /** Complete once every voxel has been read. */
  description?: Pick<VoxelData, 'materials' | 'maskValue' | 'isEmptyNaN'>;
}

export async function meaningOf(job: Job, volume: VolumeFile): Promise<Meaning> {
  const { segments = [], scaling, measure } = volume;
  if (volume.layers > 1) return layered(volume.layers, segments);
  const survey = volume.repeats === 1 && !volume.isGrey ? await LabelCheck.of(job, volume) : undefined;
  const labels = survey?.labels(volume.segments !== undefined);
  const isMask = labels && labels.length <= 1 && [undefined, 1, 255].includes(labels[0]) && segments.length === 0;
  if (survey && measure && !isMask && !scaling)
    return { format: storedFormat(measure, volume), isZeroEmpty: true, valueAt: (row, at) => row[at] || Number.NaN };
  if (!survey || !labels) return { format: storedFormat(INTENSITY, volume), isZeroEmpty: false };

  const { scale, offset } = scaling ?? { scale: 1, offset: 0 };
  const common = {
    isZeroEmpty: offset === 0,
    valueAt: (row: Float64Array, at: number): number => Math.floor(row[at] * scale + offset + 0.5) || Number.NaN,
  };
  const empty = survey.isEmptyNaN && { isEmptyNaN: true };
  if (isMask) return { ...common, description: { ...empty, ...(labels[0] > 1 && { maskValue: labels[0] }) } };
  const named = new Map(segments.map((material) => [material.label, material]));
  // A segment that lies wholly inside another has no voxel with its own label.
  const listed = new Set(labels.flatMap((label) => [label, ...(named.get(label)?.overlapOf ?? [])]));
  const materials = [...listed]
    .sort((a, b) => a - b)
    .map((label) => named.get(label) ?? { label, name: `Label ${label}` });
  return {
    ...common,
    format: { name: MATERIAL, type: labels.some((label) => label > 255) ? 'uint16' : 'uint8', components: 1 },
    description: { ...empty, materials },
  };
}

function storedFormat(name: string, { type, scaling }: VolumeFile): Meaning['format'] {
  return {
    name,
    type: isNumberType(type) ? type : 'float64',
    components: 1,
    ...(scaling && { scaling: { scale: [scaling.scale], offset: [scaling.offset] } }),
  };
}

/** Segments in different layers may overlap. Each set of segments that share voxels gets a label of its own. */
function layered(layers: number, segments: VoxelMaterial[]): Meaning {
  const materials = new Map<number, VoxelMaterial>();
  const list: VoxelMaterial[] = [];
  let highest = segments.reduce((most, { label }) => Math.max(most, label), 0);
  const addMaterial = (material: Omit<VoxelMaterial, 'label'>, wanted = 0): number => {
    const label = wanted > 0 && !materials.has(wanted) ? wanted : ++highest;
    if (label > MAX_LABEL)
      throw new InputError(`the segments and their overlaps need more than ${grouped(MAX_LABEL)} labels`);
    materials.set(label, { ...material, label });
    list.push({ ...material, label });
    return label;
  };
  const labelsOf = Array.from({ length: layers }, () => new Map<number, number>());
  for (const { label, ...material } of segments)
    labelsOf[material.segment?.layer ?? 0]?.set(label, addMaterial(material, label));

  const overlaps = new Map<number, number>();
  const overlapOf = (one: number, other: number): number => {
    const key = one * (MAX_LABEL + 1) + other;
    if (!overlaps.has(key))
      overlaps.set(key, addMaterial(overlapOfSegments([one, other].flatMap((label) => materials.get(label) ?? []))));
    return overlaps.get(key) ?? 0;
  };
  return {
    format: { name: MATERIAL, type: 'uint16', components: 1 },
    isZeroEmpty: true,
    description: { materials: list },
    valueAt(samples, at): number {
      let found = 0;
      for (let layer = 0; layer < layers; layer++) {
        const value = samples[at + layer];
        if (!value) continue;
        if (!labelsOf[layer].has(value))
          labelsOf[layer].set(value, addMaterial({ name: `Label ${value} of layer ${layer}` }));
        const label = labelsOf[layer].get(value) ?? 0;
        found = found ? overlapOf(found, label) : label;
      }
      return found || Number.NaN;
    },
  };
}
