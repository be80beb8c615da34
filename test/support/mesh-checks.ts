// Plain, slow checks of a mesh that share no code with the tools.
import { BufferAttribute, BufferGeometry, Triangle, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { MeshData } from '../../compute/geometry/mesh.ts';
import { trianglesOf } from './contents.ts';

export async function facesOf(mesh: MeshData) {
  const values = await trianglesOf(mesh);
  const corner = (at) => new Vector3().fromArray(values, at);
  return Array.from(
    { length: values.length / 9 },
    (_, face) => new Triangle(corner(9 * face), corner(9 * face + 3), corner(9 * face + 6)),
  );
}

/** With equal positions taken as one vertex. */
export function topologyOf(faces: Triangle[]) {
  const uses = new Map<string, number>();
  for (const { a, b, c } of faces) {
    for (const edge of [
      [a, b],
      [b, c],
      [c, a],
    ]) {
      const name = edge.map((end) => end.toArray().join()).join('>');
      uses.set(name, (uses.get(name) ?? 0) + 1);
    }
  }
  const names = [...uses.keys()].map((name) => name.split('>'));
  const borders = names.filter(([from, to]) => !uses.has(`${to}>${from}`));
  const vertices = new Set(names.map(([from]) => from));
  return {
    borders: borders.map((ends) => ends.map((end) => new Vector3().fromArray(end.split(',').map(Number)))),
    repeatedEdges: [...uses.values()].filter((count) => count > 1).length,
    euler: vertices.size - (names.length + borders.length) / 2 + faces.length,
  };
}

/** three-mesh-bvh's closest points on the faces. */
export function closestOn(faces: Triangle[]) {
  const corners = Float32Array.from(faces.flatMap(({ a, b, c }) => [...a, ...b, ...c]));
  const bvh = new MeshBVH(new BufferGeometry().setAttribute('position', new BufferAttribute(corners, 3)), {
    indirect: true,
  });
  return (point: Vector3) => {
    const { distance, faceIndex } = bvh.closestPointToPoint(point);
    return { distance, face: faceIndex };
  };
}

/** A lattice of points on each face, corners included. */
export function latticeOn(faces: Triangle[], steps: number) {
  const shares = Array.from({ length: (steps + 1) ** 2 }, (_, at) => [
    at % (steps + 1),
    Math.floor(at / (steps + 1)),
  ]).filter(([s, t]) => s + t <= steps);
  return faces.flatMap(({ a, b, c }) =>
    shares.map(([s, t]) =>
      a
        .clone()
        .multiplyScalar(1 - (s + t) / steps)
        .addScaledVector(b, s / steps)
        .addScaledVector(c, t / steps),
    ),
  );
}

export function largestDistance(from: Triangle[], to: Triangle[], steps: number) {
  const closest = closestOn(to);
  return latticeOn(from, steps).reduce((most, point) => Math.max(most, closest(point).distance), 0);
}
