import { useEffect, useReducer } from 'react';
import { extentOfBounds } from '../../../compute/geometry/extent.ts';
import { kindOf } from '../../../compute/geometry/kinds.ts';
import { boundsOf, type LayerData } from '../../../compute/geometry/layer.ts';
import type { Measures } from '../../../compute/tools/declaration.ts';
import { runJob } from '../../jobs/jobs.ts';

/** Data is immutable, so it is measured once. */
const measured = new WeakMap<LayerData, Measures>();
const jobs = new WeakMap<LayerData, Promise<boolean>>();

/** What a form's suggestions go by. The data's bounds stand in until a background job has measured it. */
export function useMeasures(data: LayerData | undefined): Measures {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (!data || !kindOf(data).extent) return;
    const use = (measures: Measures): void => void measured.set(data, measures);
    if (!jobs.has(data))
      jobs.set(
        data,
        runJob({ title: 'Measure the layer', request: { kind: 'measure', data }, isBackground: true, use }),
      );
    void jobs.get(data)?.then(refresh);
  }, [data]);
  return (data && measured.get(data)) ?? extentOfBounds(data ? boundsOf(data) : null);
}
