import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { type Frame, UNITS, type Units } from '../../geometry/frame.ts';
import { cross, normalize, type Vec3, vec3 } from '../../geometry/vector.ts';
import { MICRONS_PER_MM, RAS_TO_LPS, rescaled } from '../volume/placement.ts';
import { notScalars, type PatientPlacement, type VolumeFile } from '../volume/volume.ts';
import { type NrrdHeader, UNITS_KEY } from './header.ts';

/** Each with its long name, and the signs that take its coordinates to LPS and back. */
export const PATIENT_SPACES = {
  RAS: { name: 'right-anterior-superior', signs: RAS_TO_LPS },
  LAS: { name: 'left-anterior-superior', signs: [1, -1, 1] },
  LPS: { name: 'left-posterior-superior', signs: [1, 1, 1] },
} satisfies Record<string, { name: string; signs: Vec3 }>;
type PatientSpace = keyof typeof PATIENT_SPACES;

const SPATIAL_KINDS = ['domain', 'space', 'none', '???'];
const SERIES_KINDS = [...SPATIAL_KINDS, 'time', 'list'];
/** The names of a unit, with its length in mm. */
const METRIC_UNITS: [RegExp, number][] = [
  [/^(nm|nanomet(er|re)s?)$/, 1e-6],
  [/^([uµμ]m|microns?|micromet(er|re)s?)$/, 1 / MICRONS_PER_MM],
  [/^(mm|millimet(er|re)s?)$/, 1],
  [/^(cm|centimet(er|re)s?)$/, 10],
  [/^(m|met(er|re)s?)$/, 1000],
];

/** `layers` is the product of the sizes of the axes before those in space, and `repeats` that of those after. */
export interface NrrdSpace extends PatientPlacement, Pick<VolumeFile, 'layers' | 'repeats' | 'conventions'> {
  frame: Pick<Frame, 'units' | 'space'>;
}

export function spaceOf(header: NrrdHeader): NrrdSpace {
  header.required('sizes');
  const sizes = header.numbers('sizes');
  if (
    sizes.length !== Number(header.required('dimension')) ||
    !sizes.every((size) => Number.isInteger(size) && size > 0)
  )
    throw new InputError('the NRRD "sizes" line must give a whole number above 0 for each dimension');
  const axes = spatialAxesOf(header, sizes.length);
  const afterSpace = axes[0] + axes.length;
  const kinds = header.words('kinds');
  const components = sizes.find(
    (size, axis) => axis >= afterSpace && size > 1 && !SERIES_KINDS.includes(kinds[axis] ?? 'none'),
  );
  if (components) throw notScalars(components);

  const patientSpace = patientSpaceOf(header);
  const { units, factors } = unitsOf(header, axes, patientSpace ? 'mm' : 'unknown');
  const { signs } = PATIENT_SPACES[patientSpace ?? 'LPS'];
  const product = (some: number[]): number => some.reduce((all, size) => all * size, 1);
  return {
    ...rescaled(
      placementIn(header, sizes, axes),
      vec3((c) => signs[c] * factors[c]),
    ),
    layers: product(sizes.slice(0, axes[0])),
    repeats: product(sizes.slice(afterSpace)),
    frame: { units, ...(patientSpace && { space: 'LPS' }) },
    conventions: {
      ...(patientSpace && patientSpace !== 'LPS' && { nrrdSpace: patientSpace }),
      ...(factors.every((factor) => factor === 1 / MICRONS_PER_MM) && { isInMicrons: true }),
    },
  };
}

function spatialAxesOf(header: NrrdHeader, dimension: number): number[] {
  const [directions, kinds, spacings] = [
    header.vectors('space directions'),
    header.words('kinds'),
    header.numbers('spacings'),
  ];
  const isSpatial = (axis: number): boolean => {
    if (directions.length > 0) return directions[axis] !== undefined;
    const isUnspaced = dimension > 3 && Number.isNaN(spacings[axis]) && spacings.some(Number.isFinite);
    return SPATIAL_KINDS.includes(kinds[axis] ?? 'none') && !isUnspaced;
  };
  const axes = Array.from({ length: dimension }, (_, axis) => axis)
    .filter(isSpatial)
    .slice(0, 3);
  if (axes.length < 2 || axes.some((axis, place) => axis !== axes[0] + place))
    throw new InputError('the NRRD file is not a volume: it needs two or three axes in space, one after another');
  if (directions.some((direction) => direction && direction.length < axes.length))
    throw new InputError('the NRRD "space directions" line is damaged');
  return axes;
}

/** By the directions and origin in space, or else by what each axis says of itself. */
function placementIn(header: NrrdHeader, sizes: number[], axes: number[]): PatientPlacement {
  const directions = header.vectors('space directions');
  const rulers = axes.map((axis) => rulerOf(header, axis, sizes[axis]));
  const steps = axes.map((axis, place) =>
    vec3((c) => (directions[axis] ? (directions[axis][c] ?? 0) : c === place ? rulers[place].step : 0)),
  );
  steps[2] ??= normalize(cross(steps[0], steps[1]));
  const [origin] = header.vectors('space origin');
  return {
    sizes: vec3((place) => sizes[axes[place]] ?? 1),
    steps: [steps[0], steps[1], steps[2]],
    firstCentre: vec3((c) => (origin ? origin[c] : rulers[c]?.first) ?? 0),
  };
}

/**
 * The step along an axis and the place of its first sample, from any two of its spacing, least and greatest. The ends
 * are the outer faces of the voxels, unless the samples are said to be nodes.
 */
function rulerOf(header: NrrdHeader, axis: number, size: number): { step: number; first: number } {
  const [spacing, min, max] = ['spacings', 'axis mins', 'axis maxs'].map((name) => header.numbers(name)[axis]);
  const isNode = [...header.words('centers'), ...header.words('centerings')][axis] === 'node';
  const intervals = isNode ? size - 1 : size;
  const step = spacing || (intervals > 0 && (max - min) / intervals) || 1;
  const start = Number.isFinite(min) ? min : max - step * intervals;
  return { step, first: Number.isFinite(start) ? start + (isNode ? 0 : step / 2) : 0 };
}

function patientSpaceOf(header: NrrdHeader): PatientSpace | undefined {
  const name = header
    .words('space')
    .join('-')
    .replace(/(?<=^...)t$|-time$/, '');
  const space = (Object.keys(PATIENT_SPACES) as PatientSpace[]).find(
    (short) => name === short.toLowerCase() || name === PATIENT_SPACES[short].name,
  );
  if (name && !space && !/^(scanner-xyz|3d-(right|left)-handed)$/.test(name))
    throw new InputError(`the NRRD space ${quoted(name)} is not a known one`);
  return space;
}

/** Each coordinate may have its own unit. Those that are finer than mm, or are not all alike, are read as mm. */
function unitsOf(header: NrrdHeader, axes: number[], usual: Units): { units: Units; factors: Vec3 } {
  const own = header.pairs.get(UNITS_KEY);
  const ofSpace = header.words('space units').slice(0, 3);
  const stated = own ? [own] : ofSpace.length > 0 ? ofSpace : axes.map((axis) => header.words('units')[axis]);
  const names = vec3((c) => c).map((c) => stated[c] || stated.find(Boolean) || usual);
  const factors = vec3((c) => METRIC_UNITS.find(([pattern]) => pattern.test(names[c]))?.[1] ?? Number.NaN);
  const common = UNITS.find((units) => names.every((name) => name === units));
  if (!common && factors.every(Number.isFinite)) return { units: 'mm', factors };
  return { units: common ?? 'unknown', factors: [1, 1, 1] };
}
