import { fitPlane, members } from './plane.ts';
import { firsts, nodeAround, ROOT, sizeOf } from './point-tree.ts';
import { quantile } from './quantile.ts';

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

export function grainOfTree(): Grain {
  const fits = Array.from({ length: SAMPLES }, (_, sample) => {
    const node = nodeAround(Math.floor(((sample + 0.5) * sizeOf(ROOT)) / SAMPLES), SAMPLE_POINTS);
    const count = Math.min(SAMPLE_POINTS, sizeOf(node));
    for (let i = 0; i < count; i++) members[i] = firsts[node] + i;
    return fitPlane(count);
  });
  const spacings = fits.map(({ spacing }) => spacing);
  const noises = fits.map(({ roughness }) => roughness);
  return { spacing: quantile(spacings, 0.5), noise: quantile(noises, NOISE_QUANTILE) };
}
