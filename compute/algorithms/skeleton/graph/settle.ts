import { length, subtract, type Vec3 } from '../../../geometry/vector.ts';
import type { PotentialField } from '../field/field.ts';

/** Which ends of a curve stay where they are, in the order of chain.as.ts. A ring's last point repeats its first. */
const HOLDS = ['free', 'last', 'both', 'ring'] as const;
export type Hold = (typeof HOLDS)[number];

/** Moves a curve of voxel centres to the middle of the solid, and smooths it. */
export function settle({ volume, loops }: PotentialField, start: Vec3[], hold: Hold): Vec3[] {
  const span = start.reduce((sum, point, at) => sum + length(subtract(point, start[Math.max(0, at - 1)])), 0);
  // Each end may move out by a radius or two.
  const vectors = start.length + Math.ceil(2 * span) + 1024;
  const room = volume.room(16 * vectors);
  for (const [at, point] of start.entries()) room.set([...point, 0], 4 * at);
  const count = loops.settleCurve(room.byteOffset, vectors, start.length, HOLDS.indexOf(hold));
  return Array.from({ length: count }, (_, at) => [room[4 * at], room[4 * at + 1], room[4 * at + 2]]);
}

/** Moves the one node of a round part to where the force is zero. */
export function settlePoint({ volume, loops }: PotentialField, start: Vec3): Vec3 {
  loops.settlePoint(...start);
  return volume.answer;
}
