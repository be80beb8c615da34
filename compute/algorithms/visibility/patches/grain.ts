import { quantile } from '../../../core/quantile.ts';
import { fitPlane, members } from './plane.ts';
import { firsts, nodeAround, ROOT, sizeOf } from './point-tree.ts';

/** How finely a region is sampled, which sets the scale of every tolerance. */
export interface Grain {
  spacing: number;
  /** The scatter of the points about the smoothest surfaces. */
  noise: number;
  /** Whether much of it is far denser than its median and much far sparser, as tie points are and scans are not. */
  isClumped: boolean;
}

const SAMPLES = 64;
const SAMPLE_POINTS = 40;
/** Low, because the samples that lie on a crease or in foliage say nothing of the noise. */
const NOISE_QUANTILE = 0.15;
/** The densest and the sparsest tenth of clumped points differ from the median spacing by this factor. */
const CLUMPING = 1.5;

export function grainOfTree(): Grain {
  const fits = Array.from({ length: SAMPLES }, (_, sample) => {
    const node = nodeAround(Math.floor(((sample + 0.5) * sizeOf(ROOT)) / SAMPLES), SAMPLE_POINTS);
    const count = Math.min(SAMPLE_POINTS, sizeOf(node));
    for (let i = 0; i < count; i++) members[i] = firsts[node] + i;
    return fitPlane(count);
  });
  const spacings = fits.map(({ spacing }) => spacing);
  const noises = fits.map(({ roughness }) => roughness);
  const [dense, spacing, sparse] = [0.1, 0.5, 0.9].map((fraction) => quantile(spacings, fraction));
  const isClumped = CLUMPING * dense < spacing && sparse > CLUMPING * spacing;
  return { spacing, noise: quantile(noises, NOISE_QUANTILE), isClumped };
}
