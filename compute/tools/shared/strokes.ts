import type { Groove } from '../../algorithms/morphology/grooves.ts';
import { UsageError } from '../../core/errors.ts';
import { vectorAt } from '../../geometry/vector.ts';
import { defineParameter } from '../define-tool.ts';
import { fractionOfSize, middleOf } from './solid-parameters.ts';

/** Between two strokes. */
export const LIFT = [0, 0, 0, 0];

export const STROKES = defineParameter({
  name: 'strokes',
  label: 'Strokes',
  help: 'The x, y, z and radius of each place of the ball. It moves straight from one to the next; a radius of 0 lifts it.',
  type: 'numbers',
  placeholder: 'X,Y,Z,R,...',
  isRequired: true,
  suggest: (input, measures) => [...middleOf(input, measures), fractionOfSize(0.2)(input, measures)],
});

/** In the world's coordinates. */
export function strokesOf(numbers: number[]): Groove[] {
  if (numbers.length % 4 !== 0 || numbers.some((value, at) => at % 4 === 3 && value < 0)) {
    throw new UsageError('strokes take four numbers for each place of the ball: x, y, z and a radius of 0 or more');
  }
  const grooves: Groove[] = [];
  let last: Groove | undefined;
  for (let at = 0; at < numbers.length; at += 4) {
    const [to, radius] = [vectorAt(numbers.slice(at, at + 3), 0), numbers[at + 3]];
    const ball = radius > 0 ? { from: to, to, radius } : undefined;
    if (ball && last) grooves.push({ from: last.to, to, radius: Math.min(radius, last.radius) });
    if (ball && radius !== last?.radius) grooves.push(ball);
    last = ball;
  }
  return grooves;
}
