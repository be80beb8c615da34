import { summaryOfSystem } from '../../../geometry/coordinate-system.ts';
import { UNITS, UP_AXES } from '../../../geometry/frame.ts';
import { boundsOf, type Model } from '../../../geometry/layer.ts';
import { checkNotJoinedInto } from '../own-outputs.ts';
import { writeResult } from '../write-result.ts';
import type * as Api from './api.d.ts';
import { arraysOf } from './arrays.ts';
import { checkChoice } from './check-choice.ts';
import type { JobQueue } from './job-queue.ts';

/** What a caller holds of a model. It shares no object with the model, which tools go on using. `sources` are the paths that it was opened from. */
export function handleOf(queue: JobQueue, model: Model, warnings: string[], sources: string[]): Api.Model {
  const { data, units, up } = model;
  return {
    ...arraysOf(queue, data),
    units,
    up,
    crs: summaryOfSystem(model.crs),
    bounds: structuredClone(boundsOf(data)),
    warnings,
    save: (path: string, options: Api.SaveOptions = {}) =>
      queue.add(async (job) => {
        checkChoice('toUnits', options.toUnits, UNITS.slice(1));
        checkChoice('toUp', options.toUp, UP_AXES);
        checkNotJoinedInto(path, sources);
        await writeResult(job, { ...model, summary: {} }, { ...options, output: path, force: true, sources });
        return { warnings: job.warnings };
      }, options),
  };
}
