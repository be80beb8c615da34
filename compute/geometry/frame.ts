import { type CoordinateSystem, heightUnitOf } from './coordinate-system.ts';
import { lengthUnitOfWkt, METRES_IN } from './wkt.ts';

export const UNITS = ['unknown', 'mm', 'cm', 'm', 'in', 'ft', 'us-ft'] as const;
export type Units = (typeof UNITS)[number];
/** Whole numbers where they can be, so that the usual ratios come out exact. */
export const MICROMETRES: Record<Exclude<Units, 'unknown'>, number> = {
  mm: 1000,
  cm: 10_000,
  m: 1_000_000,
  in: 25_400,
  ft: 304_800,
  // Two millionths longer than the foot, which is a yard and more at state plane coordinates.
  'us-ft': 1_000_000 * METRES_IN.surveyFoot,
};
export const UP_AXES = ['y', 'z'] as const;
export type UpAxis = (typeof UP_AXES)[number];
export const ANATOMICAL_SPACES = ['LPS'] as const;

/** What a layer's coordinates mean. A result inherits it from the tool's first input. */
export interface Frame {
  units: Units;
  up: UpAxis;
  /** The file's format has no rule for `up`, which then serves the view but is no reason to turn another input. */
  isUpGuessed?: boolean;
  crs?: CoordinateSystem;
  /** Of a patient: x runs to the left, y to the back and z to the head. */
  space?: (typeof ANATOMICAL_SPACES)[number];
}

/** What the user says that coordinates mean, in place of what their file says. */
export type StatedFrame = Partial<Pick<Frame, 'units' | 'up'>>;

export const UNKNOWN_FRAME: Frame = { units: 'unknown', up: 'z' };

export function unitsOfLength(metres = 0): Units {
  return (
    UNITS.find((units) => units !== 'unknown' && Math.abs((1e6 * metres) / MICROMETRES[units] - 1) < 5e-7) ?? 'unknown'
  );
}

export function unitsOfSystem(crs: CoordinateSystem | undefined): Units {
  return unitsOfLength(lengthUnitOfWkt(crs?.wkt));
}

/** The units that were stated, or else the system's. A system also says which foot `ft` means. */
export function unitsIn(crs: CoordinateSystem | undefined, stated?: Units): Units {
  const own = unitsOfSystem(crs);
  return !stated || (stated === 'ft' && own === 'us-ft') ? own : stated;
}

/** What brings heights to the unit of x and y. It is 1 unless the coordinate system gives them a unit of their own. */
export function heightFactorOf({ crs, units, up }: Frame): number {
  if (!crs || up !== 'z' || units !== unitsOfSystem(crs)) return 1;
  const map = lengthUnitOfWkt(crs.wkt);
  return map ? (heightUnitOf(crs) ?? map) / map : 1;
}

/** The frame alone, of a layer or of anything else that has one. */
export function frameOfModel({ units, up, isUpGuessed, crs, space }: Frame): Frame {
  return { units, up, ...(isUpGuessed && { isUpGuessed }), ...(crs && { crs }), ...(space && { space }) };
}

/**
 * Relabels a model, and moves nothing. What is said of a run's `first` input holds for each further one whose file
 * says the same as that one's, so two files that are wrong in one way stay together.
 */
export function restated<Framed extends Frame>(model: Framed, stated: StatedFrame, first: Frame = model): Framed {
  return {
    ...model,
    ...(stated.units && model.units === first.units && { units: unitsIn(model.crs, stated.units) }),
    ...(stated.up && model.up === first.up && { up: stated.up, isUpGuessed: undefined }),
  };
}
