import { vectorAt } from '../../geometry/vector.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { CpuView } from './cpu.ts';
import type { Subject } from './subject.ts';

/** `covered` counts every direction that meets the mesh. `outer` counts the holes in its outline too. */
export type Measure = 'covered' | 'outer';

interface Eyes {
  subject: Subject;
  measure: Measure;
  /** In working coordinates. */
  eyes: Float64Array;
  angles: Float64Array;
}

export const MEASURE_EYES = defineLoop('measure-eyes', ({ subject, measure, eyes, angles }: Eyes) => {
  const view = new CpuView(subject);
  return (first, end) => {
    for (let eye = first; eye < end; eye++) {
      view.lookFrom(vectorAt(eyes, eye));
      angles[eye] = Math.max(0, measure === 'outer' ? view.outerArea() : view.coveredArea());
    }
  };
});
