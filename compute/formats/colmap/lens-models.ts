import type { Lens } from '../../geometry/lens.ts';

/** COLMAP's camera models, in the order of their ids in a binary file, with the parameters of those that are read and the count of the others'. */
const MODELS: [name: string, parameters: string | number][] = [
  ['SIMPLE_PINHOLE', 'f cx cy'],
  ['PINHOLE', 'fx fy cx cy'],
  ['SIMPLE_RADIAL', 'f cx cy k1'],
  ['RADIAL', 'f cx cy k1 k2'],
  ['OPENCV', 'fx fy cx cy k1 k2 p1 p2'],
  ['OPENCV_FISHEYE', 'fx fy cx cy k1 k2 k3 k4'],
  ['FULL_OPENCV', 'fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6'],
  ['FOV', 5],
  ['SIMPLE_RADIAL_FISHEYE', 'f cx cy k1'],
  ['RADIAL_FISHEYE', 'f cx cy k1 k2'],
  ['THIN_PRISM_FISHEYE', 'fx fy cx cy k1 k2 p1 p2 k3 k4 sx1 sy1'],
  ['RAD_TAN_THIN_PRISM_FISHEYE', 16],
  ['SIMPLE_DIVISION', 4],
  ['DIVISION', 5],
  ['SIMPLE_FISHEYE', 'f cx cy'],
  ['FISHEYE', 'fx fy cx cy'],
  ['EUCM', 6],
  ['EQUIRECTANGULAR', 2],
];

/** The parameters of each supported model, in the file's order. */
export const LENS_MODELS = new Map(
  MODELS.flatMap(([name, terms]) => (typeof terms === 'string' ? [[name, terms.split(' ')]] : [])),
);

/** How many parameters each unsupported model has, which is enough to read past it. */
export const OTHER_MODELS = new Map(
  MODELS.flatMap(([name, terms]) => (typeof terms === 'number' ? [[name, terms]] : [])),
);

export function modelOfId(id: number): string {
  return MODELS[id]?.[0] ?? `number ${id}`;
}

export function idOfModel(model: string): number {
  return MODELS.findIndex(([name]) => name === model);
}

export function lensOfParameters(width: number, height: number, named: Record<string, number>, model = ''): Lens {
  const { f, fx = f, fy = f, cx, cy, k1 = 0, k2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0, p1 = 0, p2 = 0, sx1, sy1 } = named;
  const lens: Lens = {
    width,
    height,
    fx,
    fy,
    cx,
    cy,
    radial: [k1, k2, k3],
    rational: [k4, k5, k6],
    tangential: [p1, p2],
  };
  if (!model.endsWith('FISHEYE')) return lens;
  // A fisheye's k4 goes on with the numerator, where the other models' starts the denominator.
  return { ...lens, fisheye: true, rational: [0, 0, 0], radial8: k4, ...(sx1 !== undefined && { prism: [sx1, sy1] }) };
}

/**
 * A model's name and parameters: the one that the lens was read with, or else the smallest with two focal lengths that
 * holds as much of it as any.
 */
export function modelOfLens(lens: Lens, own = ''): [string, number[]] {
  const { fx, fy, cx, cy, radial, rational, tangential, radial8 = 0, prism = [0, 0] } = lens;
  const [k1, k2, k3] = radial;
  const names = LENS_MODELS.get(own);
  if (names) {
    const [[p1, p2], [sx1, sy1], [, k5, k6]] = [tangential, prism, rational];
    const k4 = lens.fisheye ? radial8 : rational[0];
    const named: Record<string, number> = { f: fx, fx, fy, cx, cy, k1, k2, k3, k4, k5, k6, p1, p2, sx1, sy1 };
    return [own, names.map((name) => named[name])];
  }
  if (lens.fisheye) {
    return [...tangential, ...prism].some((term) => term !== 0)
      ? ['THIN_PRISM_FISHEYE', [fx, fy, cx, cy, k1, k2, ...tangential, k3, radial8, ...prism]]
      : ['OPENCV_FISHEYE', [fx, fy, cx, cy, ...radial, radial8]];
  }
  const parameters = [fx, fy, cx, cy, k1, k2, ...tangential, k3, ...rational];
  const used = parameters.findLastIndex((value) => value !== 0) + 1;
  if (used <= 4) return ['PINHOLE', parameters.slice(0, 4)];
  return used <= 8 ? ['OPENCV', parameters.slice(0, 8)] : ['FULL_OPENCV', parameters];
}
