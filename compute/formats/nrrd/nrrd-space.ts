import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { UNITS, type Units } from '../../geometry/frame.ts';
import { cross, normalize, scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import { RAS_TO_LPS, rescaled } from '../volume/placement.ts';
import type { Placement } from '../volume/volume.ts';
import { type NrrdHeader, UNITS_KEY } from './header.ts';

const PATIENT_SPACES: Record<string, Vec3> = {
  ras: RAS_TO_LPS,
  'right-anterior-superior': RAS_TO_LPS,
  las: [1, -1, 1],
  'left-anterior-superior': [1, -1, 1],
  lps: [1, 1, 1],
  'left-posterior-superior': [1, 1, 1],
};
const SPATIAL_KINDS = ['domain', 'space', 'none', '???'];
const MICRONS = ['um', 'µm', 'micron', 'microns'];

export interface NrrdSpace extends Placement {
  /** The product of the sizes of the axes before those in space, and of those after. */
  layers: number;
  repeats: number;
  units: Units;
}

export function spaceOf(header: NrrdHeader): NrrdSpace {
  header.required('sizes');
  const sizes = header.numbers('sizes');
  if (
    sizes.length !== Number(header.required('dimension')) ||
    !sizes.every((size) => Number.isInteger(size) && size > 0)
  )
    throw new InputError('the NRRD "sizes" line must give a whole number above 0 for each dimension');
  const [directions, kinds] = [header.vectors('space directions'), header.words('kinds')];
  const isSpatial = (axis: number): boolean =>
    directions.length > 0 ? directions[axis] !== undefined : SPATIAL_KINDS.includes(kinds[axis] ?? 'none');
  const axes = [...sizes.keys()].filter(isSpatial).slice(0, 3);
  if (axes.length < 2 || axes.some((axis, place) => axis !== axes[0] + place))
    throw new InputError('the NRRD file is not a volume: it needs two or three axes in space, one after another');
  if (directions.some((direction) => direction && direction.length < axes.length))
    throw new InputError('the NRRD "space directions" line is damaged');

  const [spacings, mins, centres] = [
    header.numbers('spacings'),
    header.numbers('axis mins'),
    [...header.words('centers'), ...header.words('centerings')],
  ];
  const steps = axes.map((axis, place) =>
    vec3((c) => (directions[axis] ? (directions[axis][c] ?? 0) : c === place ? spacings[axis] || 1 : 0)),
  );
  steps[2] ??= normalize(cross(steps[0], steps[1]));
  const [origin] = header.vectors('space origin');
  const fromMins = (c: number): number =>
    Number.isFinite(mins[axes[c]]) ? mins[axes[c]] + (centres[axes[c]] === 'node' ? 0 : steps[c][c] / 2) : 0;
  const placement: Placement = {
    sizes: vec3((place) => sizes[axes[place]] ?? 1),
    steps: [steps[0], steps[1], steps[2]],
    firstCentre: vec3((c) => (origin ? (origin[c] ?? 0) : fromMins(c))),
  };

  const spaceName = header
    .words('space')
    .join('-')
    .replace(/(?<=^...)t$|-time$/, '');
  const patientSpace = Object.hasOwn(PATIENT_SPACES, spaceName) ? PATIENT_SPACES[spaceName] : undefined;
  if (spaceName && !patientSpace && !/^(scanner-xyz|3d-(right|left)-handed)$/.test(spaceName))
    throw new InputError(`the NRRD space ${quoted(spaceName)} is not a known one`);
  const unitName =
    header.pairs.get(UNITS_KEY) ??
    header.words('space units')[0] ??
    header.words('units').at(-1) ??
    (patientSpace && 'mm');
  const isMicrons = MICRONS.includes(unitName);
  const product = (some: number[]): number => some.reduce((all, size) => all * size, 1);
  return {
    ...rescaled(placement, scale(patientSpace ?? [1, 1, 1], isMicrons ? 0.001 : 1)),
    layers: product(sizes.slice(0, axes[0])),
    repeats: product(sizes.slice(axes[0] + axes.length)),
    units: isMicrons ? 'mm' : (UNITS.find((units) => units === unitName) ?? 'unknown'),
  };
}
