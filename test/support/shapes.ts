import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { rotationOfQuaternion, toWorld } from '../../compute/geometry/camera.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';
import { VertexWelder } from '../../compute/geometry/weld.ts';

/** The closed unit cube, facing outwards, with each side cut into `cuts` x `cuts` squares and each vertex moved by `place`. */
export function cube(cuts = 1, place: (point: Vec3) => Vec3 = (point) => point): RawMesh {
  const welder = new VertexWelder();
  const indices: number[] = [];
  for (let side = 0; side < 6; side++) {
    const [axis, level] = [side >> 1, side & 1];
    const vertex = (u: number, v: number): number => {
      const point: Vec3 = [level, level, level];
      point[(axis + 2 - level) % 3] = u / cuts;
      point[(axis + 1 + level) % 3] = v / cuts;
      return welder.indexOf(...place(point));
    };
    for (let u = 0; u < cuts; u++) {
      for (let v = 0; v < cuts; v++) {
        indices.push(
          vertex(u, v),
          vertex(u + 1, v),
          vertex(u + 1, v + 1),
          vertex(u, v),
          vertex(u + 1, v + 1),
          vertex(u, v + 1),
        );
      }
    }
  }
  return { points: welder.points, indices: Uint32Array.from(indices) };
}

export function rotatedBox(cuts: number): RawMesh {
  const rotation = rotationOfQuaternion([0.9, 0.2, 0.3, 0.15]);
  return cube(cuts, ([x, y, z]) => toWorld(rotation, [x, 0.8 * y, 0.6 * z]));
}

/** Loose triangles, nine coordinates each. */
export function soup(coordinates: ArrayLike<number>): RawMesh {
  return {
    points: Float64Array.from(coordinates),
    indices: Uint32Array.from({ length: coordinates.length / 3 }, (_, index) => index),
  };
}
