import type { Lens } from '../../geometry/lens.ts';

/** The parameters of each supported COLMAP camera model, in the file's order. */
export const LENS_MODELS = new Map(
  Object.entries({
    SIMPLE_PINHOLE: 'f cx cy',
    PINHOLE: 'fx fy cx cy',
    SIMPLE_RADIAL: 'f cx cy k1',
    RADIAL: 'f cx cy k1 k2',
    OPENCV: 'fx fy cx cy k1 k2 p1 p2',
    FULL_OPENCV: 'fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6',
  }).map(([model, names]) => [model, names.split(' ')]),
);

export function lensOfParameters(width: number, height: number, named: Record<string, number>): Lens {
  const { f, fx = f, fy = f, cx, cy, k1 = 0, k2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0, p1 = 0, p2 = 0 } = named;
  return { width, height, fx, fy, cx, cy, radial: [k1, k2, k3], rational: [k4, k5, k6], tangential: [p1, p2] };
}

/** The name and parameters of the smallest model with two focal lengths that holds the lens. */
export function modelOfLens({ fx, fy, cx, cy, radial: [k1, k2, k3], rational, tangential }: Lens): [string, number[]] {
  const parameters = [fx, fy, cx, cy, k1, k2, ...tangential, k3, ...rational];
  const used = parameters.findLastIndex((value) => value !== 0) + 1;
  if (used <= 4) return ['PINHOLE', parameters.slice(0, 4)];
  return used <= 8 ? ['OPENCV', parameters.slice(0, 8)] : ['FULL_OPENCV', parameters];
}
