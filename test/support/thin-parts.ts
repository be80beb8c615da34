// Meshes with walls, wires and gaps that are thinner than a voxel.
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { type Quaternion, rotationOfQuaternion, toWorld } from '../../compute/geometry/camera.ts';
import { type Vec3, vectorsIn } from '../../compute/geometry/vector.ts';
import { unpackMask } from '../../compute/geometry/voxel-dense.ts';
import type { VoxelData } from '../../compute/geometry/voxel-grid.ts';
import { ball, cube } from './shapes.ts';
import { newJob, store } from './workspace.ts';

export type Place = (point: Vec3) => Vec3;

export const asItIs: Place = (point) => point;

export function turning(turn: Quaternion): Place {
  const rotation = rotationOfQuaternion(turn);
  return (point) => toWorld(rotation, point);
}

export const slanted = turning([0.9, 0.2, 0.3, 0.15]);
export const diagonal = turning([Math.cos(Math.PI / 8), 0, 0, Math.sin(Math.PI / 8)]);

export function box(min: Vec3, max: Vec3, cuts = 1): RawMesh {
  return cube(cuts, (point) => point.map((share, axis) => min[axis] + share * (max[axis] - min[axis])) as Vec3);
}

/** Along y, about the line through x and z. Its section is a regular polygon with its corners at `radius`. */
export function rod(radius: number, sides: number, fromY: number, toY: number, x = 0, z = 0): RawMesh {
  const points = [fromY, toY].flatMap((y) =>
    Array.from({ length: sides }, (_, side) => (2 * Math.PI * side) / sides).flatMap((angle) => [
      x + radius * Math.sin(angle),
      y,
      z + radius * Math.cos(angle),
    ]),
  );
  const indices = Array.from({ length: sides }, (_, a) => {
    const b = (a + 1) % sides;
    const ends = a > 0 && b > 0 ? [0, b, a, sides, sides + a, sides + b] : [];
    return [a, b, sides + b, a, sides + b, sides + a, ...ends];
  });
  return { points: Float64Array.from(points), indices: Uint32Array.from(indices.flat()) };
}

export function rodArea(radius: number, sides: number): number {
  return (sides / 2) * radius ** 2 * Math.sin((2 * Math.PI) / sides);
}

export function insideOut({ points, indices }: RawMesh): RawMesh {
  return { points, indices: indices.slice().reverse() };
}

export function shell(radius: number, wall: number, cuts = 16): RawMesh[] {
  return [ball(cuts, radius), insideOut(ball(cuts, radius - wall))];
}

export function moved({ points, indices }: RawMesh, place: Place): RawMesh {
  return { points: Float64Array.from(vectorsIn(points).flatMap(place)), indices };
}

export function meshOf(parts: RawMesh[], place = asItIs) {
  const starts = parts.map((_, at) => parts.slice(0, at).reduce((sum, { points }) => sum + points.length / 3, 0));
  return buildMesh(newJob(), {
    points: Float64Array.from(parts.flatMap((part) => [...moved(part, place).points])),
    indices: Uint32Array.from(parts.flatMap(({ indices }, at) => [...indices].map((index) => starts[at] + index))),
  });
}

/** A cube of 40, and a fin of 60 by 40 that touches it. */
export function finned(thickness: number): RawMesh[] {
  return [box([0, 0, 0], [40, 40, 40]), box([40, 20.2, 0], [100, 20.2 + thickness, 40])];
}

/** The voxel counts of a grid's parts, largest first. Voxels join by their faces, or else at edges and corners too. */
export async function partSizes(grid: VoxelData, joins: 'faces' | 'corners'): Promise<number[]> {
  const mask = await unpackMask(store, grid);
  const [width, height, depth] = grid.dims;
  const steps = Array.from({ length: 27 }, (_, at) => [
    (at % 3) - 1,
    (Math.floor(at / 3) % 3) - 1,
    Math.floor(at / 9) - 1,
  ]).filter((step) => joins === 'corners' || Math.hypot(...step) === 1);
  const sizes: number[] = [];
  for (let seed = mask.indexOf(1); seed >= 0; seed = mask.indexOf(1, seed)) {
    const queue = [seed];
    mask[seed] = 0;
    for (const at of queue) {
      for (const step of steps) {
        const x = (at % width) + step[0];
        const y = (Math.floor(at / width) % height) + step[1];
        const z = Math.floor(at / (width * height)) + step[2];
        const other = x + width * (y + height * z);
        if ((x | y | z) < 0 || x >= width || y >= height || z >= depth || !mask[other]) continue;
        mask[other] = 0;
        queue.push(other);
      }
    }
    sizes.push(queue.length);
  }
  return sizes.sort((a, b) => b - a);
}
