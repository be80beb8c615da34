import type { RawMesh } from '../../compute/geometry/build-mesh.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';

/** A closed surface of `rings` x `sides` quads that joins itself in both directions, like a torus. */
export function wrappedGrid(rings: number, sides: number, pointAt: (ring: number, side: number) => Vec3): RawMesh {
  const points = new Float64Array(3 * rings * sides);
  const indices = new Uint32Array(6 * rings * sides);
  const vertex = (ring: number, side: number): number => (ring % rings) * sides + (side % sides);
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      const [a, b, c, d] = [
        vertex(ring, side),
        vertex(ring, side + 1),
        vertex(ring + 1, side + 1),
        vertex(ring + 1, side),
      ];
      points.set(pointAt(ring, side), 3 * a);
      indices.set([a, b, c, a, c, d], 6 * a);
    }
  }
  return { points, indices };
}
