import type { Job } from '../../core/job.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { FIRST_NODE, NO_BRICK, ROW, SIDE, SLAB, TILE } from './brick-tree.ts';
import type { Indicator } from './indicator.ts';

const STRIDES = [1, ROW, SLAB];

/**
 * The finest bricks that the surface passes through, from those that hold `seeds` outwards. Where the solver made none,
 * they are added to the indicator from its coarser levels. `isWanted` may turn down a brick, by its centre.
 */
export async function followSurface(
  job: Job,
  indicator: Indicator,
  seeds: Float64Array,
  isWanted: (centre: Vec3) => boolean,
): Promise<number[]> {
  const { tree, depth, cell, corner } = indicator;
  const bricks: number[] = [];
  const met = new Set([NO_BRICK]);
  const visit = (x: number, y: number, z: number): void => {
    const brick = indicator.brickAt(x, y, z);
    if (met.has(brick)) return;
    met.add(brick);
    bricks.push(brick);
  };

  const placeOf = (at: number): number => Math.floor(((seeds[at] - corner[at % 3]) / cell - 0.5) / SIDE);
  for (let at = 0; at < seeds.length; at += 3) visit(placeOf(at), placeOf(at + 1), placeOf(at + 2));
  for (let next = 0; next < bricks.length; next++) {
    if (next % 256 === 0) await job.advance('Following the surface', next / bricks.length);
    const brick = bricks[next];
    for (let face = 0; face < 6; face++) {
      if (!crossesFace(indicator.field, brick, face >> 1, face & 1)) continue;
      const place = vec3((axis) => tree.places[4 * brick + axis] + (axis === face >> 1 ? 2 * (face & 1) - 1 : 0));
      const found = tree.find(depth, ...place);
      if (found !== NO_BRICK && met.has(found)) continue;
      if (isWanted(vec3((axis) => corner[axis] + cell * (SIDE * (place[axis] + 0.5) + 0.5)))) visit(...place);
    }
  }
  return bricks;
}

function crossesFace(field: Float32Array, brick: number, axis: number, side: number): boolean {
  const first = TILE * brick + FIRST_NODE + side * SIDE * STRIDES[axis];
  const across = STRIDES[(axis + 1) % 3];
  const along = STRIDES[(axis + 2) % 3];
  const isInside = field[first] < 0;
  for (let v = 0; v <= SIDE; v++)
    for (let u = 0; u <= SIDE; u++) if (field[first + u * across + v * along] < 0 !== isInside) return true;
  return false;
}
