import { sequence } from '../../../geometry/records.ts';
import { fitPlane } from './plane.ts';
import type { PointTree } from './point-tree.ts';

/** How finely a region is sampled, which sets the scale of every tolerance. */
export interface Grain {
  spacing: number;
  /** The scatter of the points about the smoothest surfaces. */
  noise: number;
}

const SAMPLES = 64;
const SAMPLE_POINTS = 40;
/** Low, because the samples that lie on a crease or in foliage say nothing of the noise. */
const NOISE_QUANTILE = 0.15;

export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * values.length)] ?? 0;
}

export function grainOf(tree: PointTree): Grain {
  const fits = Array.from({ length: SAMPLES }, (_, sample) => {
    const [first, end] = tree.runAround(Math.floor(((sample + 0.5) * tree.order.length) / SAMPLES), SAMPLE_POINTS);
    return fitPlane(tree.points, sequence(end - first, first), end - first);
  });
  const spacings = fits.map(({ spacing }) => spacing);
  const noises = fits.map(({ roughness }) => roughness);
  return { spacing: quantile(spacings, 0.5), noise: quantile(noises, NOISE_QUANTILE) };
}
