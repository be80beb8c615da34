import type { Units } from '../../geometry/frame.ts';

/** In the Unified Code for Units of Measure. Slicer has no unknown unit, and takes a file with none as mm. */
export const UNIT_CODES: Record<Units, string> = {
  unknown: '',
  mm: 'mm',
  cm: 'cm',
  m: 'm',
  in: '[in_i]',
  ft: '[ft_i]',
  'us-ft': '[ft_us]',
};
