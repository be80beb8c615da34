import { useEffect } from 'react';
import { create } from 'zustand';
import { extentOfBounds } from '../../../compute/geometry/extent.ts';
import { boundsOf, type LayerData } from '../../../compute/geometry/layer.ts';
import type { Measures } from '../../../compute/tools/declaration.ts';
import { runJob } from '../../jobs/jobs.ts';

/** Data is immutable, so it is measured once. An entry of undefined is being measured. */
const measured = new WeakMap<LayerData, Measures | undefined>();
const useMeasuredCount = create(() => 0);

/** What a form's suggestions go by. The data's bounds stand in until a background job has measured it. */
export function useMeasures(data: LayerData | undefined): Measures {
  useMeasuredCount();
  useEffect(() => {
    if (!data || measured.has(data) || (data.kind !== 'mesh' && data.kind !== 'cloud')) return;
    measured.set(data, undefined);
    const use = (measures: Measures): void => {
      measured.set(data, measures);
      useMeasuredCount.setState((count) => count + 1);
    };
    void runJob({ title: 'Measure the layer', request: { kind: 'measure', data }, isBackground: true, use });
  }, [data]);
  return (data && measured.get(data)) ?? extentOfBounds(data ? boundsOf(data) : null);
}
