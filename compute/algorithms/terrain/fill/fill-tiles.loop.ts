import type { CellWindow } from '../../../geometry/raster/raster.ts';
import { defineLoop } from '../../../parallel/parallel-for.ts';
import { dropFringe } from './fringe.ts';
import { type Heights, PyramidLevel, solveSpline } from './spline.ts';

interface Windows {
  /** Each has its heights, gaps and all, at `stride` times its index in `cells`. They are filled in place. */
  windows: CellWindow[];
  cells: Float32Array;
  stride: number;
  /** Both in cells. */
  stiffness: number;
  fringe: number;
  whole: Heights & { step: number };
}

export const FILL_TILES = defineLoop(
  'fill-tiles',
  ({ windows, cells, stride, stiffness, fringe, whole }: Windows) =>
    (first, end) => {
      for (let index = first; index < end; index++) {
        const window = windows[index];
        const values = cells.subarray(index * stride, index * stride + window.width * window.height);
        const firm = values.slice();
        dropFringe(firm, window.width, fringe);
        const solved = solveSpline(PyramidLevel.of({ ...window, values: firm }), 0, stiffness, whole).values;
        for (let at = 0; at < values.length; at++) if (Number.isNaN(values[at])) values[at] = solved[at];
      }
    },
);
