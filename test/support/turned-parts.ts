// Parts as a lathe would make them, with any faces left out, and ways to place a mesh awkwardly.
import { seededRandom } from '../../compute/core/random.ts';
import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { rotationOfQuaternion, toWorld } from '../../compute/geometry/camera.ts';
import { add, scale, type Vec3, vectorAt, vectorsIn } from '../../compute/geometry/vector.ts';

/** A closed outline of radius and height, anticlockwise, spun about z. Face `f` runs from corner `f` to the next. */
export function revolved(outline: number[][], steps: number, missing: number[] = []): RawMesh {
  const points = outline.flatMap(([radius, z]) =>
    Array.from({ length: steps }, (_, step) => {
      const angle = (2 * Math.PI * step) / steps;
      return [radius * Math.cos(angle), radius * Math.sin(angle), z];
    }).flat(),
  );
  const indices = outline.flatMap(([radius], face) => {
    const next = (face + 1) % outline.length;
    return Array.from({ length: missing.includes(face) ? 0 : steps }, (_, step) => {
      const [a, b, c, d] = [face, next].flatMap((ring) => [step, step + 1].map((at) => ring * steps + (at % steps)));
      return [...(radius > 0 ? [a, b, d] : []), ...(outline[next][0] > 0 ? [a, d, c] : [])];
    }).flat();
  });
  return { points: Float64Array.from(points), indices: Uint32Array.from(indices) };
}

/** Pappus's theorem, for a polygon of `steps` sides in place of the circle. */
export function revolvedVolume(outline: number[][], steps: number): number {
  const moment = outline.reduce((sum, [r, z], at) => {
    const [s, w] = outline[(at + 1) % outline.length];
    return sum + ((w - z) * (r * r + r * s + s * s)) / 6;
  }, 0);
  return moment * steps * Math.sin((2 * Math.PI) / steps);
}

export function mapped(mesh: RawMesh, place: (point: Vec3) => Vec3): RawMesh {
  return { ...mesh, points: Float64Array.from(vectorsIn(mesh.points).flatMap(place)) };
}

const ROTATION = rotationOfQuaternion([0.9, 0.2, 0.3, 0.15]);
export const turn = (point: Vec3): Vec3 => toWorld(ROTATION, point);
export const toSurvey = (point: Vec3): Vec3 => add(turn(point), [500_000.25, 4_500_000.5, 120]);
export const moved = (mesh: RawMesh, by: Vec3, size = 1) => mapped(mesh, (point) => add(scale(point, size), by));

export function shuffled(mesh: RawMesh, seed = 1): RawMesh {
  const random = seededRandom(seed);
  const order = Array.from({ length: mesh.indices.length / 3 }, (_, triangle) => [random(), triangle]).sort();
  return { ...mesh, indices: Uint32Array.from(order.flatMap(([, triangle]) => vectorAt(mesh.indices, triangle))) };
}

/** For a mesh of quads, each as two triangles in turn: the same quads in reverse, split along their other diagonals. */
export function reversedQuads(mesh: RawMesh): RawMesh {
  const indices = Array.from({ length: mesh.indices.length / 6 }, (_, quad) => {
    const [a, b, c, , , d] = mesh.indices.subarray(6 * quad, 6 * quad + 6);
    return [d, c, b, d, b, a];
  });
  return { ...mesh, indices: Uint32Array.from(indices.flat()) };
}
