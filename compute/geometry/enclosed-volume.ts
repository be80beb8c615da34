type Triangles = { positions: ArrayLike<number>; indices: Uint32Array };

/**
 * The volume within a closed, oriented surface; below zero if it is inside out. Given a run of corners, it is that of
 * the cones from the vertex `apex` to their triangles. An apex on the surface keeps the terms small wherever it lies.
 */
export function enclosedVolume(
  surface: Triangles,
  apex = surface.indices[0],
  first = 0,
  end = surface.indices.length,
): number {
  const { positions, indices } = surface;
  const x = positions[3 * apex];
  const y = positions[3 * apex + 1];
  const z = positions[3 * apex + 2];
  let sum = 0;
  for (let corner = first; corner < end; corner += 3) {
    const a = 3 * indices[corner];
    const b = 3 * indices[corner + 1];
    const c = 3 * indices[corner + 2];
    const ax = positions[a];
    const ay = positions[a + 1];
    const az = positions[a + 2];
    const ux = positions[b] - ax;
    const uy = positions[b + 1] - ay;
    const uz = positions[b + 2] - az;
    const vx = positions[c] - ax;
    const vy = positions[c + 1] - ay;
    const vz = positions[c + 2] - az;
    sum += (uy * vz - uz * vy) * (ax - x) + (uz * vx - ux * vz) * (ay - y) + (ux * vy - uy * vx) * (az - z);
  }
  return sum / 6;
}
