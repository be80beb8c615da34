// Moves a curve of voxel centres to the middle of the solid, and smooths it.

import { spokesOf } from '../../../geometry/spokes.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import type { PotentialField } from '../field/field.ts';
import type { SolidVoxels } from '../solid/volume.ts';
import { Chain, type Hold, isWellInside } from './chain.ts';
import { circleAt } from './cross-section.ts';

/** Taubin's pairs of steps take out the grid's ripple and shrink nothing. */
const SMOOTHING_STEPS = [0.5, -0.53, 0.5, -0.53, 0.5, -0.53, 0.5, -0.53];

/** Lets the field push the nodes sideways until its pushes balance. */
function followField(field: PotentialField, chain: Chain, steps: number): Chain {
  // Off the axis of a tube the force grows by about a third of the strength for each radius.
  const gain = 1.5 / Math.max(3, field.strength);
  const shiftOf = (index: number, depth: number): Vec3 => {
    const tangent = chain.tangent(index);
    const force = scale(field.forceAt(chain.at(index)), gain * depth);
    const push = scale(force, Math.min(1, (0.5 * chain.spacing(depth)) / length(force)));
    return add(subtract(push, scale(tangent, dot(push, tangent))), scale(chain.sag(index), 0.5));
  };
  for (let step = 0; step < steps; step++) chain.move(shiftOf);
  return chain;
}

/** In a bend the outer wall is the larger, so the pushes balance inside the axis. Where the wall is round, it decides. */
function centreInCircles(volume: SolidVoxels, chain: Chain): void {
  const circles = chain.points.map((point, index) => circleAt(volume, point, chain.tangent(index)));
  chain.move((index, depth) => {
    const span = Math.max(2, Math.round(depth / 3));
    let shift: Vec3 = [0, 0, 0];
    for (let step = -span; step <= span; step++) {
      const { offset, roundness } = circles[chain.wrap(index + step)];
      shift = add(shift, scale(offset, (roundness * (span + 1 - Math.abs(step))) / (span + 1) ** 2));
    }
    return shift;
  });
}

/** Moves a round limb's first point along its axis until the wall ahead is as near as the wall round it. */
function withEndPlaced(volume: SolidVoxels, points: Vec3[]): Vec3[] {
  const back = Math.min(points.length >> 1, Math.max(2, Math.round(volume.depthAt(points[0]) / 2)));
  const [base, before] = [points[back], points[Math.min(points.length - 1, 2 * back + 1)]];
  if (length(subtract(base, before)) < 1) return points;
  const ahead = normalize(subtract(base, before));
  const circle = circleAt(volume, base, ahead);
  if (circle.roundness < 0.5) return points;
  // A bulb is wider at its middle than on the way there.
  const radius = Math.max(circle.radius, volume.depthAt(points[0]));
  const spoke = spokesOf(ahead);
  const tilt = (0.2 * radius) / (back + radius);
  const reaches = [0, 1, 2, 3, 4, 5].map((ray) => {
    const direction = normalize(add(ahead, scale(spoke((Math.PI * ray) / 3), tilt)));
    return volume.reach(base, direction, Infinity) * dot(direction, ahead);
  });
  const advance = reaches.reduce((sum, reach) => sum + reach) / reaches.length - radius;
  if (advance < 0.5) return points.length - back > 2 ? points.slice(back) : points;
  const end = add(base, scale(ahead, advance));
  // A limb that bends or tapers on the way there is better off as it is.
  const isTrue = isWellInside(volume, end) && volume.depthAt(end) > 0.9 * radius - 1.25;
  return isTrue ? [end, ...points.slice(back)] : points;
}

export function settle(field: PotentialField, start: Vec3[], hold: Hold): Vec3[] {
  const { volume } = field;
  // Nodes a third of the radius apart straighten quickly; those a voxel apart then find the middle.
  const coarse = followField(field, new Chain(volume, start, hold, (depth) => Math.max(1, depth / 3)), 24);
  let { points } = followField(field, new Chain(volume, coarse.points, hold), 8);
  if (hold === 'free') points = withEndPlaced(volume, points.toReversed()).toReversed();
  if (hold === 'free' || hold === 'last') points = withEndPlaced(volume, points);
  const chain = new Chain(volume, points, hold);
  centreInCircles(volume, chain);
  for (const fraction of SMOOTHING_STEPS) chain.move((index) => scale(chain.sag(index), fraction));
  return chain.points;
}

/** Moves the one node of a round part to where the force is zero. */
export function settlePoint(field: PotentialField, start: Vec3): Vec3 {
  const { volume } = field;
  const depth = volume.depthAt(start);
  let point = start;
  for (let step = 0; step < 24; step++) {
    const force = scale(field.forceAt(point), depth / Math.max(3, field.strength));
    const moved = add(point, scale(force, Math.min(1, 0.5 / length(force))));
    if (isWellInside(volume, moved) && volume.depthAt(moved) >= depth - 1) point = moved;
  }
  return point;
}
