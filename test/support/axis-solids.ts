// Solids given by their distance from the surface, in voxels, with the axes that their skeletons should follow.
import { mix32, seededRandom } from '../../compute/core/random.ts';
import type { Store } from '../../compute/core/store.ts';
import { type Quaternion, rotationOfQuaternion } from '../../compute/geometry/camera.ts';
import { type CurveGraph, nodePoint } from '../../compute/geometry/curve-graph.ts';
import { add, dot, length, scale, subtract, type Vec3, vec3 } from '../../compute/geometry/vector.ts';
import { packGrid } from '../../compute/geometry/voxel-dense.ts';

export interface Solid {
  /** Negative inside, and never more than the true distance. */
  distance: (point: Vec3) => number;
  /** From the origin to the farthest point. */
  reach: number;
}

export function segmentGap(point: Vec3, from: Vec3, to: Vec3) {
  const [way, offset] = [subtract(to, from), subtract(point, from)];
  return length(subtract(offset, scale(way, Math.max(0, Math.min(1, dot(offset, way) / dot(way, way) || 0)))));
}

export function capsule(from: Vec3, to: Vec3, radius: number): Solid {
  return {
    distance: (point) => segmentGap(point, from, to) - radius,
    reach: Math.max(length(from), length(to)) + radius,
  };
}

/** With flat ends, and a radius that changes evenly from one to the other. */
export function cylinder(from: Vec3, to: Vec3, radius: number, lastRadius = radius): Solid {
  const span = length(subtract(to, from));
  const axis = scale(subtract(to, from), 1 / span);
  const distance = (point: Vec3) => {
    const along = dot(subtract(point, from), axis);
    const off = length(subtract(subtract(point, from), scale(axis, along)));
    const wall = (off - radius - ((lastRadius - radius) * along) / span) / Math.hypot(1, (lastRadius - radius) / span);
    return Math.max(wall, -along, along - span);
  };
  return { distance, reach: Math.max(length(from), length(to)) + radius };
}

export function ring(major: number, minor: number, centre: Vec3 = [0, 0, 0]): Solid {
  const distance = ([x, y, z]: Vec3) =>
    Math.sqrt((Math.sqrt((x - centre[0]) ** 2 + (y - centre[1]) ** 2) - major) ** 2 + (z - centre[2]) ** 2) - minor;
  return { distance, reach: length(centre) + major + minor };
}

export function box(half: Vec3): Solid {
  return { distance: (point) => Math.max(...vec3((axis) => Math.abs(point[axis]) - half[axis])), reach: length(half) };
}

export function ellipsoid(half: Vec3): Solid {
  const distance = (point: Vec3) => (length(vec3((axis) => point[axis] / half[axis])) - 1) * Math.min(...half);
  return { distance, reach: Math.max(...half) };
}

export function union(...parts: Solid[]): Solid {
  return {
    distance: (point) => parts.reduce((least, part) => Math.min(least, part.distance(point)), Infinity),
    reach: Math.max(...parts.map(({ reach }) => reach)),
  };
}

export function without(whole: Solid, hole: Solid): Solid {
  return { ...whole, distance: (point) => Math.max(whole.distance(point), -hole.distance(point)) };
}

export interface Pose {
  /** Of a random rotation and shift. Zero leaves the solid square to the grid. */
  seed?: number;
  /** The surface is moved in or out by up to this much, differently at every voxel. */
  noise?: number;
  voxelSize?: Vec3;
  centre?: Vec3;
}

/** The solid as a grid, and the way back from the grid's world to the solid's own coordinates. */
export async function gridOf(store: Store, solid: Solid, pose: Pose = {}) {
  const { seed = 0, noise = 0, voxelSize = [1, 1, 1], centre = [0, 0, 0] } = pose;
  const random = seededRandom(seed);
  const turn = seed ? Array.from({ length: 4 }, () => random() - 0.5) : [1, 0, 0, 0];
  const rotation = rotationOfQuaternion(turn.map((part) => part / Math.hypot(...turn)) as Quaternion);
  const toSolid = (point: Vec3): Vec3 => vec3((axis) => dot(rotation[axis], subtract(point, centre)));
  const dims = vec3((axis) => 2 * Math.ceil((solid.reach + 2) / voxelSize[axis]));
  const origin = vec3((axis) => centre[axis] - (dims[axis] / 2 + (seed ? random() : 0)) * voxelSize[axis]);
  const mask = new Uint8Array(dims[0] * dims[1] * dims[2]);
  for (let line = 0; line < dims[1] * dims[2]; line++) {
    const [y, z] = [((line % dims[1]) + 0.5) * voxelSize[1], (Math.floor(line / dims[1]) + 0.5) * voxelSize[2]];
    for (let x = 0; x < dims[0]; ) {
      const cell = x + dims[0] * line;
      const distance = solid.distance(toSolid(add(origin, [(x + 0.5) * voxelSize[0], y, z])));
      const run = Math.min(dims[0] - x, Math.max(1, Math.floor((Math.abs(distance) - noise) / voxelSize[0])));
      if (distance + (noise * mix32(cell + 977 * seed)) / 2 ** 31 < 0) mask.fill(1, cell, cell + run);
      x += run;
    }
  }
  return { grid: await packGrid(store, { dims, origin, voxelSize }, mask), toSolid };
}

export const yPipe = (radius: number, tube = capsule): Solid =>
  union(
    capsule([0, 0, 0], [0, 0, 0], radius),
    tube([0, 0, 0], [0, -5 * radius, 0], radius),
    ...[-1, 1].map((side) => tube([0, 0, 0], [3 * side * radius, 4 * radius, 0], radius)),
  );

export const FEET = [-16, 16].flatMap((x) => [-7, 7].map((y): Vec3 => [x, y, -30]));

/** A body on four legs, which start inside it. */
export const figure = (body: Solid, leg = capsule, ...more: Solid[]): Solid =>
  union(body, ...FEET.map(([x, y, z]) => leg([x, 0.6 * y, 0], [x, y, z], 3)), ...more);

/** A winding tube with pouches, of about the boundary and interior of the potential-field paper's colon. */
export function colon(size = 1): Solid {
  const centreAt = (share: number): Vec3 => {
    const angle = 2.6 * Math.PI * share;
    return scale([(72 - 26 * share) * Math.cos(angle), (46 - 8 * share) * Math.sin(angle), 60 * share - 30], size);
  };
  const pieces = 48;
  return union(
    ...Array.from({ length: pieces }, (_, piece) =>
      capsule(centreAt(piece / pieces), centreAt((piece + 1) / pieces), size * (11.6 + 1.1 * Math.sin(1.3 * piece))),
    ),
  );
}

/** The farthest that a node of either skeleton is from the other's curves. */
export function skeletonGap(a: CurveGraph, b: CurveGraph) {
  const oneWay = (from: CurveGraph, to: CurveGraph) => {
    const ends = Array.from(to.edges, (node) => nodePoint(to, node));
    const gapOf = (point: Vec3) =>
      ends.reduce(
        (least, end, at) => (at % 2 ? Math.min(least, segmentGap(point, ends[at - 1], end)) : least),
        Infinity,
      );
    return from.radii.reduce((most, _, node) => Math.max(most, gapOf(nodePoint(from, node))), 0);
  };
  return Math.max(oneWay(a, b), oneWay(b, a));
}
