// Moves a curve of voxel centres to the middle of the solid, and smooths it.
import { add, splat, sub } from '../../../parallel/lanes.as';
import { dot, length, vector, withW, wOf } from '../../../parallel/vectors.as.ts';
import { forceAt, strength } from '../field/field.as';
import { reach } from '../solid/depth.as';
import { answer, depthAt } from '../solid/grid.as';
import { scaled, unit } from '../vectors.as';
import {
  dropFirst,
  FREE,
  isWellInside,
  LAST,
  last,
  move,
  nodeAt,
  points,
  respace,
  reverse,
  roundedUp,
  sagAt,
  spacingAt,
  spare,
  startChain,
  tangentAt,
  wrap,
} from './chain.as';
import { circleAt, circleRadius, spokeOf } from './cross-section.as';

function atMost(push: v128, most: f32): v128 {
  return scaled(push, min<f32>(1, most / length(push)));
}

/** Lets the field push the nodes sideways until its pushes balance. */
function followField(steps: i32): void {
  // Off the axis of a tube the force grows by about a third of the strength for each radius.
  const gain: f32 = 1.5 / max<f32>(3, strength);
  for (let step = 0; step < steps; step++) {
    for (let index = 0; index <= last; index++) {
      const depth = depthAt(nodeAt(index));
      const tangent = tangentAt(index);
      const push = atMost(scaled(forceAt(nodeAt(index)), gain * depth), 0.5 * spacingAt(depth));
      v128.store(spare + 16 * index, add(sub(push, scaled(tangent, dot(push, tangent))), scaled(sagAt(index), 0.5)));
    }
    move();
  }
}

/** In a bend the outer wall is the larger, so the pushes balance inside the axis. Where the wall is round, it decides. */
function centreInCircles(circles: usize): void {
  for (let index = 0; index <= last; index++)
    v128.store(circles + 16 * index, circleAt(nodeAt(index), tangentAt(index)));
  for (let index = 0; index <= last; index++) {
    const span = max(2, roundedUp(depthAt(nodeAt(index)) / 3));
    let shift = splat(0);
    for (let step = -span; step <= span; step++) {
      const circle = v128.load(circles + 16 * wrap(index + step));
      shift = add(
        shift,
        scaled(circle, (wOf(circle) * ((span + 1 - abs(step)) as f32)) / (((span + 1) * (span + 1)) as f32)),
      );
    }
    v128.store(spare + 16 * index, withW(shift, 0));
  }
  move();
}

/** Moves a round limb's first point along its axis until the wall ahead is as near as the wall round it. */
function placeEnd(): void {
  const back = min((last + 1) >> 1, max(2, roundedUp(depthAt(nodeAt(0)) / 2)));
  const base = nodeAt(back);
  const way = sub(base, nodeAt(min(last, 2 * back + 1)));
  if (length(way) < 1) return;
  const ahead = unit(way);
  if (wOf(circleAt(base, ahead)) < 0.5) return;
  // A bulb is wider at its middle than on the way there.
  const radius = max(circleRadius, depthAt(nodeAt(0)));
  const tilt: f32 = (0.2 * radius) / ((back as f32) + radius);
  let advance = -radius;
  for (let ray: f32 = 0; ray < 6; ray++) {
    const direction = unit(add(ahead, scaled(spokeOf(ahead, (Mathf.PI * ray) / 3), tilt)));
    advance += (reach(base, direction, Infinity) * dot(direction, ahead)) / 6;
  }
  if (advance < 0.5) {
    if (last - back > 1) dropFirst(back);
    return;
  }
  const end = add(base, scaled(ahead, advance));
  // A limb that bends or tapers on the way there is better off as it is.
  if (!isWellInside(end) || depthAt(end) <= 0.9 * radius - 1.25) return;
  dropFirst(back - 1);
  v128.store(points, end);
}

/** Settles the `count` points at the start of four arrays of `room` vectors, and returns how many there are then. */
export function settleCurve(at: usize, room: i32, count: i32, hold: i32): i32 {
  startChain(at, room, count, hold);
  // Nodes a third of the radius apart straighten quickly; those a voxel apart then find the middle.
  respace(true);
  followField(24);
  respace(false);
  followField(8);
  if (hold === FREE) {
    reverse();
    placeEnd();
    reverse();
  }
  if (hold === FREE || hold === LAST) placeEnd();
  respace(false);
  centreInCircles(at + 48 * room);
  // Taubin's pairs of steps take out the grid's ripple and shrink nothing.
  for (let step = 0; step < 8; step++) {
    for (let index = 0; index <= last; index++)
      v128.store(spare + 16 * index, scaled(sagAt(index), step & 1 ? -0.53 : 0.5));
    move();
  }
  return last + 1;
}

/** Answers with where the force is zero, starting from the one node of a round part. */
export function settlePoint(x: f32, y: f32, z: f32): void {
  let point = vector(x, y, z);
  const depth = depthAt(point);
  for (let step = 0; step < 24; step++) {
    const moved = add(point, atMost(scaled(forceAt(point), depth / max<f32>(3, strength)), 0.5));
    if (isWellInside(moved) && depthAt(moved) >= depth - 1) point = moved;
  }
  v128.store(answer, point);
}
