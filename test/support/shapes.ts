import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import { rotationOfQuaternion, toWorld } from '../../compute/geometry/camera.ts';
import { normalize, scale, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { VertexWelder } from '../../compute/geometry/weld.ts';
import { wrappedGrid } from '../../resources/samples/wrapped-grid.ts';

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

export function ball(cuts: number, radius = 1): RawMesh {
  return cube(cuts, (point) => scale(normalize(subtract(point, [0.5, 0.5, 0.5])), radius));
}

/** About the z axis, with radii 2 and 0.7. */
export function torus(rings: number, sides: number): RawMesh {
  return wrappedGrid(rings, sides, (ring, side) => {
    const [along, round] = [(2 * Math.PI * ring) / rings, (-2 * Math.PI * side) / sides];
    const reach = 2 + 0.7 * Math.cos(round);
    return [reach * Math.cos(along), reach * Math.sin(along), 0.7 * Math.sin(round)];
  });
}

/** An open sheet of `cuts` x `cuts` squares. `place` takes u and v from 0 to 1. */
export function sheet(cuts: number, place: (u: number, v: number) => Vec3): RawMesh {
  const side = cuts + 1;
  const [points, indices] = [new Float64Array(3 * side * side), new Uint32Array(6 * cuts * cuts)];
  for (let at = 0; at < side * side; at++) points.set(place((at % side) / cuts, Math.floor(at / side) / cuts), 3 * at);
  for (let square = 0; square < cuts * cuts; square++) {
    const a = square + Math.floor(square / cuts);
    indices.set([a, a + 1, a + side + 1, a, a + side + 1, a + side], 6 * square);
  }
  return { points, indices };
}

export function joined(one: RawMesh, other: RawMesh): RawMesh {
  return {
    points: Float64Array.from([...one.points, ...other.points]),
    indices: Uint32Array.from([...one.indices, ...other.indices.map((vertex) => vertex + one.points.length / 3)]),
  };
}
