import type { Surface } from '../../../geometry/distance/closest-point.ts';

/** A surface under repair, with as many triangles running each way along every edge. */
export interface Skin extends Surface {
  /** For each triangle, the input's triangle that it is a piece of, or `CAP`. */
  faces: Uint32Array;
  /** 1 for each point that the last step made, moved or cut beside. Only triangles at those can have new faults. */
  isTouched: Uint8Array;
}

/** The skin with more points, which count as touched. */
export function withPoints(skin: Skin, added: ArrayLike<number>): Skin {
  const positions = new Float32Array(skin.positions.length + added.length);
  positions.set(skin.positions);
  positions.set(added, skin.positions.length);
  const isTouched = new Uint8Array(positions.length / 3).fill(1);
  isTouched.set(skin.isTouched);
  return { ...skin, positions, isTouched };
}

/** The skin without the triangles whose flag is set, and then with more. */
export function withTriangles(skin: Skin, isDropped: Uint8Array, corners: number[] = [], added: number[] = []): Skin {
  const faces = new Uint32Array(skin.faces.length + added.length);
  const indices = new Uint32Array(3 * faces.length);
  let count = 0;
  for (let triangle = 0; triangle < skin.faces.length; triangle++) {
    if (isDropped[triangle]) continue;
    for (let k = 0; k < 3; k++) indices[3 * count + k] = skin.indices[3 * triangle + k];
    faces[count++] = skin.faces[triangle];
  }
  indices.set(corners, 3 * count);
  faces.set(added, count);
  count += added.length;
  return { ...skin, indices: indices.subarray(0, 3 * count), faces: faces.subarray(0, count) };
}
