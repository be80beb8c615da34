import type { Advance } from '../../spatial/nearest-triangles.ts';
import type { GridContext, GridPart, GridTriangles } from '../grid-space.ts';
import { CpuCrossingFinder } from './cpu.ts';
import { CROSSING_WORDS, type CrossingFinder, type TakeCrossings } from './crossing-finder.ts';
import { GpuCrossingFinder } from './gpu.ts';
import { RowBatches } from './row-batches.ts';

/** Sends a ray through every line of voxel centres, and gives the crossings to the CPU. */
export class GridRays {
  private readonly batches: RowBatches;
  private readonly finder: CrossingFinder;

  constructor(
    private readonly context: GridContext,
    placed: GridTriangles,
  ) {
    this.batches = new RowBatches(context, placed);
    this.finder = context.gpu ? new GpuCrossingFinder(context.gpu, this.batches.capacity) : new CpuCrossingFinder();
  }

  async cast(axis: number, part: GridPart, take: TakeCrossings, advance: Advance): Promise<void> {
    for await (const { corners, rows, triangles, done } of this.batches.within(axis, part)) {
      const takeRenumbered: TakeCrossings = (crossings) => {
        for (let at = 2; at < crossings.length; at += CROSSING_WORDS) crossings[at] = triangles[crossings[at]];
        take(crossings);
      };
      await this.context.clock.time('cast rays', () =>
        this.finder.find(corners, rows, takeRenumbered, () => advance(done)),
      );
    }
  }

  release(): void {
    this.finder.release?.();
  }
}
