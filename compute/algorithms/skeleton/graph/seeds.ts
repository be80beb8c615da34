import { dot, type Vec3 } from '../../../geometry/vector.ts';
import { USUAL_DETAIL } from '../defaults.ts';
import type { CriticalPoint } from '../field/critical-points.ts';
import type { PotentialField } from '../field/field.ts';
import { PointBins } from '../solid/point-bins.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import { LIMB_SLENDERNESS } from './limb.ts';

const DIVERGENCE_SAMPLES = 20_000;
const CURVATURE_RADIUS = 4;

/** Says how much branch detail it takes for a limb to be part of the skeleton. */
export class DetailScale {
  private readonly divergences: Float32Array;
  private readonly critical = new PointBins();

  constructor(
    private readonly field: PotentialField,
    criticalPoints: readonly CriticalPoint[],
  ) {
    const { count } = field.volume;
    const samples = Math.min(count, DIVERGENCE_SAMPLES);
    // The golden ratio keeps the samples out of step with the blocks.
    const slotOf = (i: number): number => (samples === count ? i : Math.floor(((i * 0.6180339887498949) % 1) * count));
    this.divergences = Float32Array.from({ length: samples }, (_, i) => field.loops.divergenceOf(slotOf(i))).sort();
    for (const { point } of criticalPoints) this.critical.add(point);
  }

  /**
   * 0 for a limb of the core, which has a critical point on it. Any other needs a seed among that percentage of the
   * voxels with the lowest divergence, and the stubbier it is, the more.
   */
  detailOf(run: readonly number[], slenderness: number): number {
    const { volume } = this.field;
    const isNearCritical = (slot: number): boolean => this.critical.within(volume.pointOf(slot), 2).length > 0;
    const ownRun = run.slice(0, Math.max(1, run.length - Math.ceil(volume.depthOf(run[run.length - 1]))));
    if (slenderness >= LIMB_SLENDERNESS && ownRun.some(isNearCritical)) return 0;
    const seed = run.reduce((lowest, slot) => Math.min(lowest, this.field.loops.divergenceOf(slot)), Infinity);
    return Math.ceil(Math.max(this.percentBelow(seed), USUAL_DETAIL * (LIMB_SLENDERNESS / slenderness) ** 2) - 1e-6);
  }

  private percentBelow(divergence: number): number {
    let [low, high] = [0, this.divergences.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.divergences[middle] < divergence - 0.01) low = middle + 1;
      else high = middle;
    }
    return (100 * low) / this.divergences.length;
  }
}

/**
 * The boundary voxels at the points of the surface's sharpest corners, going by how little of a small ball round them
 * is solid. `percent` is how much of the range from the sharpest corner to a flat wall counts.
 */
export function curvatureSeeds(volume: SolidVoxels, percent: number): number[] {
  if (percent === 0) return [];
  const { dims, mask, cells, squares } = volume.shared;
  const side = 2 * CURVATURE_RADIUS + 1;
  const ball = Array.from({ length: side ** 3 }, (_, i) => [i, i / side, i / side / side])
    .map((place) => place.map((along) => (Math.floor(along) % side) - CURVATURE_RADIUS) as Vec3)
    .filter((step) => dot(step, step) <= CURVATURE_RADIUS ** 2)
    .map(([x, y, z]) => x + dims[0] * (y + dims[1] * z));
  const corners: { slot: number; fraction: number }[] = [];
  for (const [slot, cell] of cells.entries()) {
    if (squares[cell] !== 1) continue;
    let solid = 0;
    // A step past the side of the grid comes down in the margin of the other side, or off the array.
    for (const offset of ball) solid += mask[cell + offset] ? 1 : 0;
    if (solid < 0.45 * ball.length) corners.push({ slot, fraction: solid / ball.length });
  }
  corners.sort((a, b) => a.fraction - b.fraction);

  const seeds: number[] = [];
  const sharper = new PointBins();
  for (const { slot, fraction } of corners) {
    if (fraction > corners[0].fraction + ((0.5 - corners[0].fraction) * percent) / 100) break;
    const point = volume.pointOf(slot);
    if (sharper.within(point, CURVATURE_RADIUS).length === 0) seeds.push(slot);
    sharper.add(point);
  }
  return seeds;
}
