import type { Job } from '../../core/job.ts';
import { frameOf, voxelVolume } from '../../geometry/grid-frame.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import type { Vec3 } from '../../geometry/vector.ts';
import { BRICK_SIDE, type GridFrame, loadSlab, type VoxelData } from '../../geometry/voxel-grid.ts';
import { countInBrick } from '../../geometry/voxel-slab.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { combineBricks } from '../morphology/combine-bricks.ts';
import { bricksOfSlab, Resampler } from '../morphology/resample.ts';
import type { Chords } from '../walls/chords.ts';
import { forEachSample } from '../walls/surface-samples.ts';
import { SAMPLE_SPACING, type ThinMarks, ThinVoxels } from '../walls/thin-voxels.ts';

/** In voxels. A wall whose face lies this far outside a grid may still mark it. */
const MARGIN = 2;

/** The voxels that stand for a mesh's thin walls, and the volume that those walls really have. */
export class ThinParts implements ThinMarks {
  readonly walls: BitGrid;
  readonly needed: BitGrid;
  readonly gaps: BitGrid;
  /** In voxels: the area of the walls that are under one thick, and the sum of that area times their thickness. */
  lostArea = 0;
  lostMoment = 0;
  /** In voxels, for each brick. */
  private readonly volumes = new Map<number, number>();

  constructor(private readonly frame: GridFrame) {
    [this.walls, this.needed, this.gaps] = [0, 1, 2].map(() => new BitGrid(frame.dims));
  }

  wall = (x: number, y: number, z: number, isNeeded: boolean): void => {
    this.walls.setIfWithin(x, y, z);
    if (isNeeded) this.needed.setIfWithin(x, y, z);
  };

  gap = (x: number, y: number, z: number): void => this.gaps.setIfWithin(x, y, z);

  piece(middle: Vec3, volume: number, area: number, thickness: number): void {
    const [x, y, z] = [Math.floor(middle[0] - 1e-3), Math.floor(middle[1] - 1e-3), Math.floor(middle[2] - 1e-3)];
    if (!this.walls.holds(x, y, z)) return;
    const brick = this.walls.brickOf(x, y, z);
    this.volumes.set(brick, (this.volumes.get(brick) ?? 0) + volume);
    if (thickness > 0.99) return;
    this.lostArea += area;
    this.lostMoment += area * thickness;
  }

  /** How much more volume the thin walls' voxels have than the walls, within a grid on any frame. */
  async excessIn(job: Job, grid: VoxelData): Promise<number> {
    if (this.volumes.size === 0) return 0;
    const { walls, frame } = this;
    const isSame = JSON.stringify(frameOf(grid)) === JSON.stringify(frameOf(frame));
    const resampler = isSame ? undefined : new Resampler(await BitGrid.load(job, grid), grid, frame);
    let voxels = 0;
    for (let slab = 0; slab < walls.slabCount; slab++) {
      const brickAt = isSame ? await loadSlab(job.store, grid, slab) : undefined;
      for (const [brick, low] of bricksOfSlab(walls, slab)) {
        const all = countInBrick(walls.bricks[brick]);
        if (all === 0) continue;
        const within = combineBricks(
          'intersect',
          walls.bricks[brick],
          brickAt?.(brick % walls.perSlab) ?? resampler?.brick(low),
        );
        voxels += countInBrick(within) * (1 - (this.volumes.get(brick) ?? 0) / all);
      }
    }
    return voxels * voxelVolume(frame);
  }
}

/**
 * The voxels whose centres are inside a mesh, with the walls and gaps that pass between those centres put back. The
 * chords are the mesh's, in grid coordinates. It holds three slabs, and the bricks that thin parts pass through.
 */
export async function withThinParts(
  job: Job,
  centres: VoxelData,
  chords: Chords,
): Promise<{ grid: VoxelData; thin: ThinParts }> {
  const [width, height] = centres.dims;
  const [bits, thin] = [new BitGrid(centres.dims), new ThinParts(centres)];
  const finder = new ThinVoxels(chords, bits, thin);
  const { slabCount } = bits;
  bits.setSlab(0, await loadSlab(job.store, centres, 0));
  for (let slab = 0; slab < slabCount; slab++) {
    if (slab > 1) bits.setSlab(slab - 2);
    if (slab + 1 < slabCount) bits.setSlab(slab + 1, await loadSlab(job.store, centres, slab + 1));
    const min: Vec3 = [-MARGIN, -MARGIN, slab > 0 ? BRICK_SIDE * slab : -MARGIN];
    const max: Vec3 = [width + MARGIN, height + MARGIN, BRICK_SIDE * (slab + 1) + (slab + 1 < slabCount ? 0 : MARGIN)];
    await forEachSample(
      chords.surface,
      { min, max },
      SAMPLE_SPACING,
      (point, normal, area) => finder.visit(point, normal, area),
      (fraction) => job.advance('Finding thin walls', (slab + fraction) / slabCount),
    );
  }
  if (![thin.needed, thin.gaps].some(({ bricks }) => bricks.some(Boolean))) return { grid: centres, thin };

  const writer = new GridWriter(job.store, centres);
  for (let slab = 0; slab < slabCount; slab++) {
    await job.advance('Keeping thin walls', slab / slabCount);
    const [own, needed, gaps] = [
      await loadSlab(job.store, centres, slab),
      thin.needed.slab(slab),
      thin.gaps.slab(slab),
    ];
    await writer.addSlab((brick) =>
      combineBricks('union', combineBricks('subtract', own(brick), gaps(brick)), needed(brick)),
    );
    await job.store.remove(centres.slabs[slab].blob);
  }
  return { grid: writer.finish(), thin };
}
