import { defineLoop } from '../../parallel/parallel-for.ts';
import { CpuView, type Measure } from './cpu.ts';
import type { Subject } from './subject.ts';

interface Eyes {
  subject: Subject;
  measure: Measure;
  /** In working coordinates. */
  eyes: Float64Array;
  angles: Float64Array;
}

export const MEASURE_EYES = defineLoop('measure-eyes', async ({ subject, measure, eyes, angles }: Eyes) => {
  const view = await CpuView.of(subject);
  return (first, end) => view.measure(eyes.subarray(3 * first, 3 * end), measure, angles.subarray(first, end));
});
