import { useEffect, useReducer } from 'react';
import { extentOfBounds } from '../../../compute/geometry/extent.ts';
import { kindOf } from '../../../compute/geometry/kinds.ts';
import { boundsOf, type LayerData } from '../../../compute/geometry/layer.ts';
import type { Measures } from '../../../compute/tools/declaration.ts';
import { runJob } from '../../jobs/jobs.ts';

/** Data is immutable, so it is measured once. */
const measured = new WeakMap<LayerData, Measures>();
const jobs = new WeakMap<LayerData, Measuring>();

interface Measuring {
  ended: Promise<boolean>;
  stop: AbortController;
  users: number;
}

function startMeasuring(data: LayerData): Measuring {
  const stop = new AbortController();
  const use = (measures: Measures): void => void measured.set(data, measures);
  const ended = runJob({
    title: 'Measure the layer',
    request: { kind: 'measure', data },
    isBackground: true,
    signal: stop.signal,
    use,
  });
  const job = { ended, stop, users: 0 };
  jobs.set(data, job);
  return job;
}

/** What a form's suggestions go by. The data's bounds stand in until a background job has measured it. */
export function useMeasures(data: LayerData | undefined): Measures {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!data || !kindOf(data).extent || measured.has(data)) return;
    const job = jobs.get(data) ?? startMeasuring(data);
    job.users++;
    void job.ended.then(refresh);
    // A large cloud takes many seconds, on a worker that the view needs too.
    return () => {
      if (--job.users > 0) return;
      job.stop.abort();
      jobs.delete(data);
    };
  }, [data]);
  return (data && measured.get(data)) ?? extentOfBounds(data ? boundsOf(data) : null);
}
