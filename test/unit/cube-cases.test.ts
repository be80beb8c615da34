import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { CUBE_CASES, CUBE_EDGES } from '../../compute/geometry/cube-cases.ts';
import { cross, dot, type Vec3, vec3 } from '../../compute/geometry/vector.ts';

const SIDE = 9;

/** Triangles whose corners are the middles of grid edges. */
function march(isInside: (at: Vec3) => boolean, seen = new Set<number>()): Vec3[][] {
  const triangles: Vec3[][] = [];
  for (let cube = 0; cube < SIDE ** 3; cube++) {
    const corner = (c: number) => vec3((axis) => (Math.floor(cube / SIDE ** axis) % SIDE) + ((c >> axis) & 1));
    let inside = 0;
    for (let c = 0; c < 8; c++) if (isInside(corner(c))) inside |= 1 << c;
    seen.add(inside);
    const points = [...CUBE_CASES[inside]].map((edge) => {
      const { low, axis } = CUBE_EDGES[edge];
      return vec3((a) => corner(low)[a] + (a === axis ? 0.5 : 0));
    });
    for (let at = 0; at < points.length; at += 3) triangles.push(points.slice(at, at + 3));
  }
  return triangles;
}

test('each case uses just the edges that the surface crosses', () => {
  for (const [inside, edges] of CUBE_CASES.entries()) {
    const crossed = CUBE_EDGES.flatMap(({ low, high }, edge) => (((inside >> low) ^ (inside >> high)) & 1 ? edge : []));
    expect(new Set(edges)).toEqual(new Set(crossed));
  }
});

test('one inside point gives an octahedron that faces outwards', () => {
  const triangles = march((at) => at.every((v) => v === 3));
  expect(triangles.reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0)).toBeCloseTo(1 / 6, 9);
});

test('random fields give closed, oriented manifolds', () => {
  const random = seededRandom(11);
  const seen = new Set<number>();
  for (let trial = 0; trial < 20; trial++) {
    const field = Array.from({ length: SIDE ** 3 }, () => random() < 0.25 + trial / 40);
    const isInside = (at: Vec3) => at.every((v) => v > 0 && v < SIDE) && field[at[0] + SIDE * (at[1] + SIDE * at[2])];
    // Round each vertex, the far sides of its triangles must form one loop.
    const fans = new Map<string, [string, string][]>();
    for (const triangle of march(isInside, seen)) {
      const names = triangle.map(String);
      for (const [at, name] of names.entries()) {
        fans.set(name, [...(fans.get(name) ?? []), [names[(at + 1) % 3], names[(at + 2) % 3]]]);
      }
    }
    const broken = [...fans.values()].filter((sides) => {
      const next = new Map(sides);
      let [at, steps]: [string | undefined, number] = [sides[0][1], 1];
      for (; at && at !== sides[0][0] && steps <= sides.length; steps++) at = next.get(at);
      return !at || steps !== sides.length || steps < 3;
    });
    expect(broken).toEqual([]);
  }
  expect(seen.size).toBe(256);
});
