import { defineInput, defineParameter } from '../define-tool.ts';

export const OBJECT = defineInput({
  name: 'mesh',
  kinds: ['mesh'],
  label: 'Object',
  help: 'The mesh to look at. It may be open, in several parts, non-manifold or badly oriented.',
});

export const MEASURE = defineParameter({
  name: 'measure',
  label: 'Measure',
  help: 'The outer contour counts holes, such as the one in a ring, as covered. It is measured on the CPU.',
  type: 'choice',
  choices: { covered: 'Covered directions', outer: 'Inside the outer contour' },
  default: 'covered',
  panel: 'more',
});

export const TOLERANCE = defineParameter({
  name: 'tolerance',
  label: 'Tolerance (sr)',
  help: 'How far the solid angle may be from the one asked for. Without it, 0.002, or a two-hundredth of a small angle.',
  type: 'number',
  placeholder: 'T',
  min: 1e-6,
  max: 1,
  panel: 'more',
});
