// Photos of a hard scene in which each part has one colour, and what mapping them with true visibility would give.
import { encode } from 'fast-png';
import { type Camera, toCamera, toWorld } from '../../compute/geometry/camera.ts';
import { dot, length, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import type { HardScene } from './hard-scenes.ts';

export const PART_COLORS = {
  ground: [110, 110, 100],
  wall: [230, 215, 170],
  roof: [170, 50, 40],
  pole: [60, 40, 20],
  wire: [30, 30, 30],
  foliage: [30, 170, 30],
  sky: [120, 170, 240],
};
const TILE = 8;

/** Three bytes to a pixel. A tile whose corners show one shape is not traced further. The lens is a pinhole. */
export function tracePhoto({ trace, cameras }: HardScene, { centre, rotation, lens }: Camera): Uint8Array {
  const { width, height, fx, fy, cx, cy } = cameras.lenses[lens];
  const shapeAt = (u: number, v: number) => trace(centre, toWorld(rotation, [(u - cx) / fx, (v - cy) / fy, 1]))?.shape;
  const pixels = new Uint8Array(3 * width * height);
  const rowAt = (v: number) => Array.from({ length: width / TILE + 1 }, (_, column) => shapeAt(TILE * column, v));
  for (let top = 0, upper = rowAt(0); top < height; top += TILE) {
    const lower = rowAt(top + TILE);
    for (let column = 0; column < width / TILE; column++) {
      const isPlain = [upper[column + 1], lower[column], lower[column + 1]].every((shape) => shape === upper[column]);
      for (let v = top; v < top + TILE; v++) {
        for (let u = TILE * column; u < TILE * (column + 1); u++) {
          const color = PART_COLORS[(isPlain ? upper[column] : shapeAt(u + 0.5, v + 0.5))?.part ?? 'sky'];
          for (let c = 0; c < 3; c++) pixels[3 * (width * v + u) + c] = color[c];
        }
      }
    }
    upper = lower;
  }
  return pixels;
}

/** PNG files by name. */
export function photoFiles({ cameras: { cameras, lenses } }: HardScene, pixels: Uint8Array[]) {
  const fileOf = ({ lens }: Camera, at: number) =>
    encode(
      { width: lenses[lens].width, height: lenses[lens].height, data: pixels[at], channels: 3 },
      { zlib: { level: 1 } },
    );
  return Object.fromEntries(cameras.map((camera, at) => [camera.name, fileOf(camera, at)]));
}

/** The mean, by angle and distance, of the photos that truly see a point, read where its noise has put it. */
export function colorByTrueVisibility(scene: HardScene, pixels: Uint8Array[], index: number): Vec3 | undefined {
  const owner = scene.owners[index];
  const point = owner.surfaceAt?.(scene.truePoints[index]) ?? scene.truePoints[index];
  const sum: Vec3 = [0, 0, 0];
  let total = 0;
  for (const [at, camera] of scene.cameras.cameras.entries()) {
    const { width, height, fx, fy, cx, cy } = scene.cameras.lenses[camera.lens];
    const [x, y, z] = toCamera(camera, scene.points[index]);
    const [u, v, ray] = [(fx * x) / z + cx - 0.5, (fy * y) / z + cy - 0.5, subtract(point, camera.centre)];
    if (!(z > 0 && u >= 0 && u < width - 1 && v >= 0 && v < height - 1)) continue;
    if ((scene.trace(camera.centre, ray)?.distance ?? 1) < 1 - 1e-7) continue;
    const weight = Math.abs(dot(owner.normalAt(point), ray)) / length(ray) ** 3;
    total += weight;
    for (const row of [Math.floor(v), Math.floor(v) + 1]) {
      for (const column of [Math.floor(u), Math.floor(u) + 1]) {
        const share = weight * (1 - Math.abs(u - column)) * (1 - Math.abs(v - row));
        for (let c = 0; c < 3; c++) sum[c] += share * pixels[at][3 * (width * row + column) + c];
      }
    }
  }
  return total > 0 ? [sum[0] / total, sum[1] / total, sum[2] / total] : undefined;
}

/** Of 255. */
export const WRONG_COLOR = 40;

export function colorGap(one: number[], other: number[]): number {
  return Math.max(...one.map((value, c) => Math.abs(value - other[c])));
}

/** How many wall points have a colour, and how many a wrong one; then the same by true visibility. */
export function scoreWalls(scene: HardScene, pixels: Uint8Array[], colors: number[][]) {
  const walls = [...scene.owners.keys()].filter((at) => scene.owners[at].part === 'wall');
  const truths = walls.map((at) => colorByTrueVisibility(scene, pixels, at)).filter((color) => color !== undefined);
  const found = walls.map((at) => colors[at]).filter((color) => color.some(Boolean));
  const wrongOf = (all: number[][]) => all.filter((color) => colorGap(color, PART_COLORS.wall) > WRONG_COLOR).length;
  return { colored: found.length, wrong: wrongOf(found), trulyColored: truths.length, trulyWrong: wrongOf(truths) };
}
