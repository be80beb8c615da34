// The ways in which samples become voxels.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { isNumberType, type NumberType } from '../../core/scalars.ts';
import { grouped, rounded } from '../../core/wording.ts';
import type { ColumnFormat } from '../../geometry/attribute.ts';
import { vec3 } from '../../geometry/vector.ts';
import { INTENSITY, MATERIAL, MAX_LABEL, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { Survey } from './survey.ts';
import type { Segment, Volume } from './volume.ts';

export interface Meaning {
  /** Absent for a plain mask. */
  format?: ColumnFormat & { type: NumberType };
  /** Whether a voxel whose samples are all stored as zero is empty. */
  isZeroEmpty: boolean;
  /** What to store for the voxel whose samples start at `at`, or NaN to leave it empty. */
  valueAt(samples: Float64Array, at: number): number;
  /** Complete once every voxel has been read. */
  materials?: VoxelMaterial[];
}

export async function meaningOf(job: Job, volume: Volume): Promise<Meaning> {
  const { segments = [], scaling } = volume;
  if (volume.layers > 1) return layered(volume.layers, segments);
  const survey = await Survey.of(job, volume);
  const labels = survey.labels(volume.segments !== undefined);
  if (!labels) return greyValues(job, volume, survey);

  const { scale, offset } = scaling ?? { scale: 1, offset: 0 };
  const valueAt: Meaning['valueAt'] = (samples, at) => samples[at] * scale + offset || Number.NaN;
  const isMask = labels.length <= 1 && [undefined, 1, 255].includes(labels[0]) && segments.length === 0;
  if (isMask) return { isZeroEmpty: offset === 0, valueAt };
  const named = new Map(segments.map(({ layer: _, ...material }) => [material.label, material]));
  return {
    format: { name: MATERIAL, type: survey.greatest > 255 ? 'uint16' : 'uint8', components: 1 },
    isZeroEmpty: offset === 0,
    valueAt,
    materials: labels.map((label) => named.get(label) ?? { label, name: `Label ${label}` }),
  };
}

/** Every voxel is set, except where the least value is zero: that is then the background. */
function greyValues(job: Job, { type, scaling }: Volume, { least, greatest }: Survey): Meaning {
  job.warn(
    `the volume holds grey values from ${rounded(least, 4)} to ${rounded(greatest, 4)}, not labels; Threshold picks a shape out of it`,
  );
  const isZeroEmpty = least === 0 && !scaling?.offset;
  return {
    format: {
      name: INTENSITY,
      type: isNumberType(type) ? type : 'float64',
      components: 1,
      ...(scaling && { scaling: { scale: [scaling.scale], offset: [scaling.offset] } }),
    },
    isZeroEmpty,
    valueAt: (samples, at) => (isZeroEmpty && samples[at] === 0 ? Number.NaN : samples[at]),
  };
}

/** Segments in different layers may overlap. Each set of segments that share voxels gets a label of its own. */
function layered(layers: number, segments: Segment[]): Meaning {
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
  for (const { layer, label, ...material } of segments) labelsOf[layer]?.set(label, addMaterial(material, label));

  const overlaps = new Map<number, number>();
  const overlapOf = (one: number, other: number): number => {
    const key = one * (MAX_LABEL + 1) + other;
    if (!overlaps.has(key))
      overlaps.set(key, addMaterial(blend([one, other].flatMap((label) => materials.get(label) ?? []))));
    return overlaps.get(key) ?? 0;
  };
  return {
    format: { name: MATERIAL, type: 'uint16', components: 1 },
    isZeroEmpty: true,
    materials: list,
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

function blend([one, other]: VoxelMaterial[]): Omit<VoxelMaterial, 'label'> {
  const [first, second] = [one.color, other.color];
  return {
    name: `${one.name} + ${other.name}`,
    overlapOf: [...(one.overlapOf ?? [one.label]), other.label],
    ...(first && second && { color: vec3((c) => Math.round((first[c] + second[c]) / 2)) }),
  };
}
