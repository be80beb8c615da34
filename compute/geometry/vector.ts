export type Vec3 = [number, number, number];

export function vec3(component: (axis: number) => number): Vec3 {
  return [component(0), component(1), component(2)];
}

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scale(a: Vec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

export function normalize(a: Vec3): Vec3 {
  return scale(a, 1 / length(a));
}

/** Element `index` of an array of x, y, z triples. */
export function vectorAt(triples: ArrayLike<number>, index: number): Vec3 {
  return [triples[3 * index], triples[3 * index + 1], triples[3 * index + 2]];
}

/** Every whole x, y, z triple of a short list. */
export function vectorsIn(triples: ArrayLike<number>): Vec3[] {
  return Array.from({ length: Math.floor(triples.length / 3) }, (_, index) => vectorAt(triples, index));
}
