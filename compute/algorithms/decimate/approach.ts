import type { Surface } from '../../geometry/distance/closest-point.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { totalAreaOf } from './channels.ts';
import { startEditing } from './editing.ts';
import { at, type DecimateSpace } from './space.ts';
import type { WorkMesh } from './work-mesh.ts';

/** The fraction of the way that is tried in each round. */
const ROUNDS: readonly number[] = [1, 1, 0.5, 0.5, 0.25];
const VERTICES_PER_RANGE = 512;
const VOLUME_ROUNDS = 4;
/** The volume is near enough once it is off by a layer of this fraction of the reach. */
const VOLUME_TOLERANCE = 0.03;

/** Moves each vertex towards its goal, as far as it can go without a new crossing, and counts those that were stopped. */
export function approach(
  space: DecimateSpace,
  mesh: WorkMesh,
  goals: Float32Array,
  advance: Advance,
): Promise<{ mesh: WorkMesh; stopped: number }> {
  return space.scoped(async () => {
    const { copy } = await startEditing(space, mesh);
    const stopped = await moveTowards(space, space.copy(goals), advance);
    return { mesh: { ...mesh, positions: copy.positions.slice() }, stopped };
  });
}

async function moveTowards(space: DecimateSpace, goals: Float32Array, advance: Advance): Promise<number> {
  const arrived = space.filled(Uint8Array, goals.length / 3);
  let stopped = 0;
  for (const [round, fraction] of ROUNDS.entries()) {
    await advance(round / ROUNDS.length);
    const waiting = await space.inTurn(arrived.length, VERTICES_PER_RANGE, (first, end) =>
      space.simd.approachGoals(first, end, at(goals), at(arrived), fraction, round === 1),
    );
    if (round === 0) stopped = waiting;
  }
  return stopped;
}

/**
 * Walls that are kept apart end up thicker. This moves a closed mesh along its normals, by at most `reach` a round,
 * until it has the original's volume. It gives the fraction by which that still differs, or zero for an open mesh.
 */
export function matchVolume(
  space: DecimateSpace,
  mesh: WorkMesh,
  original: Surface,
  reach: number,
  advance: Advance,
): Promise<{ mesh: WorkMesh; volumeError: number }> {
  return space.scoped(async () => {
    if (openVertices(original).some(Boolean)) return { mesh, volumeError: 0 };
    const { copy } = await startEditing(space, mesh);
    const goals = space.room(Float32Array, mesh.positions.length);
    const [wanted, area] = [enclosedVolume(original), totalAreaOf(mesh)];
    let missing = wanted - enclosedVolume(copy);
    for (let round = 0; round < VOLUME_ROUNDS && Math.abs(missing) > VOLUME_TOLERANCE * area * reach; round++) {
      space.simd.liftGoals(0, goals.length / 3, at(goals), Math.max(-reach, Math.min(reach, missing / area)));
      await moveTowards(space, goals, (fraction) => advance((round + fraction) / VOLUME_ROUNDS));
      missing = wanted - enclosedVolume(copy);
    }
    return { mesh: { ...mesh, positions: copy.positions.slice() }, volumeError: Math.abs(missing / wanted) || 0 };
  });
}
