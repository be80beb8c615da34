import { median } from '../../core/quantile.ts';

const ROUNDS = 6;
/** In log light: what rounding to 8 bits leaves. */
const LEAST_SCATTER = 0.01;
/** In log light: how far exposures are expected to differ. */
const USUAL_GAIN = 0.8;
const SCATTER_SAMPLES = 4096;
const TOLERANCE = 1e-5;

/** Comparisons of two photos' light at one point. Each belongs to a link, which is a pair of photos. */
export interface Comparisons {
  /** Two photos for each link. */
  ends: number[];
  links: number[];
  /** The log of the light in the link's second photo, less that in its first. */
  differences: number[];
}

/**
 * The log gain of each photo that makes it agree with the others: Brown and Lowe's gain compensation (2007), reweighted
 * with Cauchy's loss so that a car or a glint has no say. Its pull towards no gain grows with the scatter, which stops a
 * sheen that is on one side of every photo from adding up along a strip.
 */
export function solveGains(photoCount: number, { ends, links, differences }: Comparisons): Float64Array {
  const gains = new Float64Array(photoCount);
  const residualOf = (at: number): number =>
    differences[at] - gains[ends[2 * links[at]]] + gains[ends[2 * links[at] + 1]];
  const step = Math.ceil(links.length / SCATTER_SAMPLES);
  const sample = Array.from({ length: Math.floor(links.length / step) || 0 }, (_, index) => index * step);
  for (let round = 0; round < ROUNDS; round++) {
    const scatter = Math.max(LEAST_SCATTER, 1.5 * median(sample.map((at) => Math.abs(residualOf(at)))));
    const perWidth = round === 0 ? 0 : 1 / (2 * scatter);
    const [weights, pulls] = [new Float64Array(ends.length / 2), new Float64Array(photoCount)];
    for (let at = 0; at < links.length; at++) {
      const [link, residual] = [links[at], perWidth * residualOf(at)];
      const weight = 1 / (1 + residual * residual);
      weights[link] += weight;
      pulls[ends[2 * link]] += weight * differences[at];
      pulls[ends[2 * link + 1]] -= weight * differences[at];
    }
    solveLinks(ends, weights, ((round === 0 ? LEAST_SCATTER : scatter) / USUAL_GAIN) ** 2, pulls, gains);
  }
  return gains;
}

/** Conjugate gradients on the links' Laplacian, whose diagonal is raised by the fraction `damping`. `x` is the start. */
function solveLinks(
  ends: number[],
  weights: Float64Array,
  damping: number,
  pulls: Float64Array,
  x: Float64Array,
): void {
  const diagonal = new Float64Array(x.length);
  for (let end = 0; end < ends.length; end++) diagonal[ends[end]] += (1 + damping) * weights[end >> 1];
  const apply = (vector: Float64Array): Float64Array => {
    const product = vector.map((value, photo) => diagonal[photo] * value);
    for (let end = 0; end < ends.length; end++) product[ends[end]] -= weights[end >> 1] * vector[ends[end ^ 1]];
    return product;
  };
  const dot = (a: Float64Array, b: Float64Array): number => a.reduce((sum, value, at) => sum + value * b[at], 0);
  const residual = apply(x).map((value, photo) => pulls[photo] - value);
  let direction = new Float64Array(x.length);
  for (let step = 0, before = Infinity; step < 2 * x.length; step++) {
    const scaled = residual.map((value, photo) => value / diagonal[photo] || 0);
    if (scaled.every((value) => Math.abs(value) < TOLERANCE)) return;
    const size = dot(residual, scaled);
    direction = scaled.map((value, photo) => value + (size / before) * direction[photo]);
    const product = apply(direction);
    const length = size / dot(direction, product);
    for (let photo = 0; photo < x.length; photo++) {
      x[photo] += length * direction[photo];
      residual[photo] -= length * product[photo];
    }
    before = size;
  }
}
