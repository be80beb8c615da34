import type { CoordinateSystem } from './coordinate-system.ts';

export const UNITS = ['unknown', 'mm', 'cm', 'm', 'in', 'ft'] as const;
export type Units = (typeof UNITS)[number];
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
    ...(stated.units && model.units === first.units && { units: stated.units }),
    ...(stated.up && model.up === first.up && { up: stated.up, isUpGuessed: undefined }),
  };
}
