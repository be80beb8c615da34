import type { Lens } from '../../../geometry/lens.ts';
import { defineLoop } from '../../../parallel/parallel-for.ts';
import { TASK_WORDS } from '../point-batches.ts';
import { Projector } from '../projector.ts';
import { DepthRasterizer } from './cpu-draw.ts';
import { PointTester, type TestArrays } from './cpu-test.ts';
import type { Occluder } from './occluder.ts';
import type { Projection } from './projection.ts';

export interface GridWork {
  kind: Occluder['kind'];
  cells: Float32Array;
  elements: Float32Array;
  /** One for each pair. */
  projections: Projection[];
  tasks: Uint32Array;
}

/** An item is one of the `strips` of rows of one view, so no two threads write the same cell. */
export const DRAW_ELEMENTS = defineLoop(
  'depth-grids:draw',
  ({
    kind,
    cells,
    elements,
    projections,
    tasks,
    firstCells,
    strips,
  }: GridWork & { firstCells: number[]; strips: number }) => {
    const rasterizer = new DepthRasterizer(cells, elements);
    return (first, end) => {
      for (let item = first; item < end; item++) {
        for (let at = 0; at < tasks.length; at += TASK_WORDS) {
          const view = projections[tasks[at]];
          if (view.firstCell !== firstCells[Math.floor(item / strips)]) continue;
          rasterizer.aim(view, item % strips, strips);
          const start = view.firstElement + tasks[at + 1];
          for (let element = start; element < start + tasks[at + 2]; element++) {
            if (kind === 'surfels') rasterizer.drawSurfel(element);
            else rasterizer.drawTriangle(element);
          }
        }
      }
    };
  },
);

/** An item is a task. `lenses` has one for each pair. */
export const TEST_POINTS = defineLoop('depth-grids:test', (work: GridWork & TestArrays & { lenses: Lens[] }) => {
  const { projections, tasks, lenses } = work;
  const tester = new PointTester(work);
  const projectors = new Map([...new Set(lenses)].map((lens) => [lens, new Projector(lens)]));
  return (first, end) => {
    for (let at = TASK_WORDS * first; at < TASK_WORDS * end; at += TASK_WORDS)
      tester.test(projections[tasks[at]], projectors.get(lenses[tasks[at]]) as Projector, tasks[at + 1], tasks[at + 2]);
  };
});
