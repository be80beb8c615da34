// Meshes with the faults that scans and CAD exports have.
import { seededRandom } from '../../compute/core/random.ts';
import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { cube } from './shapes.ts';

export const box = (min, max, cuts = 1) =>
  cube(cuts, (point) => point.map((at, axis) => min[axis] + at * (max[axis] - min[axis])));
export const inBox = (min, max) => (point) => point.every((at, axis) => at >= min[axis] && at < max[axis]);

/** The meshes as one, with no vertex shared between them. */
export function joined(...meshes: RawMesh[]): RawMesh {
  const firstOf = (index: number) => meshes.slice(0, index).reduce((sum, { points }) => sum + points.length / 3, 0);
  return {
    points: Float64Array.from(meshes.flatMap(({ points }) => [...points])),
    indices: Uint32Array.from(
      meshes.flatMap(({ indices }, index) => [...indices].map((vertex) => vertex + firstOf(index))),
    ),
  };
}

/** With a share of the triangles turned over, at random. */
export function flipped<T extends { indices?: Uint32Array }>(mesh: T, share = 1, seed = 1): T {
  const random = seededRandom(seed);
  const indices = mesh.indices.slice();
  for (let at = 0; at < indices.length; at += 3) if (random() < share) indices.subarray(at, at + 3).reverse();
  return { ...mesh, indices };
}

/** Without a share of the triangles, taken in patches that spread over the surface from random places. */
export function holed<T extends { indices?: Uint32Array }>(mesh: T, share: number, patches: number, seed = 1): T {
  const { indices } = mesh;
  const random = seededRandom(seed);
  const trianglesAt: number[][] = [];
  for (const [corner, vertex] of indices.entries()) {
    trianglesAt[vertex] ??= [];
    trianglesAt[vertex].push(Math.floor(corner / 3));
  }
  const gone = new Set<number>();
  const wanted = (share * indices.length) / 3;
  while (gone.size < wanted) {
    const goal = Math.min(wanted, gone.size + wanted / patches);
    const patch = new Set([Math.floor((random() * indices.length) / 3)]);
    for (const triangle of patch) {
      if (gone.add(triangle).size >= goal) break;
      for (const vertex of indices.subarray(3 * triangle, 3 * triangle + 3))
        for (const next of trianglesAt[vertex]) patch.add(next);
    }
  }
  return { ...mesh, indices: indices.filter((_, corner) => !gone.has(Math.floor(corner / 3))) };
}

/** With every triangle on vertices of its own, each moved by up to `shift`. */
export function shattered({ points, indices }: RawMesh, shift: number): RawMesh {
  const random = seededRandom(1);
  return {
    points: Float64Array.from(
      { length: 3 * indices.length },
      (_, at) => points[3 * indices[Math.floor(at / 3)] + (at % 3)] + shift * (2 * random() - 1),
    ),
    indices: Uint32Array.from(indices.keys()),
  };
}
