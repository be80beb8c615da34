import type { Surface } from '../../geometry/distance/closest-point.ts';
import { areasOf } from '../../geometry/distance/surface-samples.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import { openVertices } from '../../geometry/topology/open-vertices.ts';
import { add, dot, length, normalize, scale, subtract, type Vec3, vectorAt } from '../../geometry/vector.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import type { EditableMesh } from './editable-mesh.ts';

/** The fraction of the way that is tried in each round. */
const ROUNDS: readonly number[] = [1, 1, 0.5, 0.5, 0.25];
const SLIDES: readonly number[] = [0.3, 0.6, 1];
const MIN_TURN_COSINE = 0.7;
const VOLUME_ROUNDS = 4;
/** The volume is near enough once it is off by a layer of this fraction of the reach. */
const VOLUME_TOLERANCE = 0.03;

/**
 * Moves each vertex towards its goal, as far as it can go without a new crossing. The two skins of a thin wall fit
 * closest where their vertices face each other, so one that is stopped by the other skin slides towards such a place.
 * Returns how many were stopped.
 */
export async function approach(mesh: EditableMesh, goals: Float32Array, advance: Advance): Promise<number> {
  let waiting = [...new Set(mesh.surface.indices)];
  let stopped = 0;
  for (const [round, fraction] of ROUNDS.entries()) {
    const blocked: number[] = [];
    for (const [index, vertex] of waiting.entries()) {
      if (index % 256 === 0) await advance((round + index / waiting.length) / ROUNDS.length);
      const from = mesh.positionOf(vertex);
      const place = add(from, scale(subtract(vectorAt(goals, vertex), from), fraction));
      const hasMoved = tryMove(mesh, vertex, place) || (round === 1 && slidesPast(mesh, vertex, place));
      if (!hasMoved || fraction < 1) blocked.push(vertex);
    }
    waiting = blocked;
    if (round === 0) stopped = blocked.length;
  }
  return stopped;
}

/**
 * Walls that are kept apart end up thicker. This moves a closed mesh along its normals, by at most `reach` a round,
 * until it has the original's volume. Returns the fraction by which it still differs, or zero for an open mesh.
 */
export async function matchVolume(
  mesh: EditableMesh,
  original: Surface,
  reach: number,
  advance: Advance,
): Promise<number> {
  if (openVertices(original).some(Boolean)) return 0;
  const { surface } = mesh;
  const wanted = enclosedVolume(original);
  let missing = wanted - enclosedVolume(surface);
  const area = areasOf(surface).reduce((sum, part) => sum + part);
  for (let round = 0; round < VOLUME_ROUNDS && Math.abs(missing) > VOLUME_TOLERANCE * area * reach; round++) {
    const lift = Math.max(-reach, Math.min(reach, missing / area));
    const goals = surface.positions.slice();
    for (const vertex of new Set(surface.indices)) {
      const step = scale(normalAt(mesh, vertex), lift);
      if (length(step) > 0) goals.set(add(mesh.positionOf(vertex), step), 3 * vertex);
    }
    await approach(mesh, goals, (fraction) => advance((round + fraction) / VOLUME_ROUNDS));
    missing = wanted - enclosedVolume(surface);
  }
  return Math.abs(missing / wanted) || 0;
}

function normalAt(mesh: EditableMesh, vertex: number): Vec3 {
  return normalize(
    mesh
      .fanOf(vertex)
      .map((triangle) => mesh.normalOf(triangle))
      .reduce(add),
  );
}

function tryMove(mesh: EditableMesh, vertex: number, place: Vec3): boolean {
  const edit = mesh.move(vertex, place);
  mesh.guard.obstacles.length = 0;
  if (!edit || !mesh.keepsShape(edit, MIN_TURN_COSINE) || !mesh.guard.allows(edit)) return false;
  mesh.commit(edit);
  return true;
}

function slidesPast(mesh: EditableMesh, vertex: number, place: Vec3): boolean {
  const offsetOf = (other: number): Vec3 => subtract(mesh.positionOf(other), place);
  const [nearest] = mesh.guard.obstacles
    .flatMap((triangle) => mesh.cornersOf(triangle))
    .sort((a, b) => length(offsetOf(a)) - length(offsetOf(b)));
  if (nearest === undefined || mesh.isOnSeam(vertex) || !mesh.isInterior(vertex)) return false;
  const [own, other] = [normalAt(mesh, vertex), normalAt(mesh, nearest)];
  const side = dot(own, other);
  if (!(Math.abs(side) > MIN_TURN_COSINE)) return false;
  // Square to the mean of both normals, a slide follows the wall's curve.
  const normal = normalize(add(own, scale(other, Math.sign(side))));
  const slide = subtract(offsetOf(nearest), scale(normal, dot(offsetOf(nearest), normal)));
  return SLIDES.some((fraction) => tryMove(mesh, vertex, add(place, scale(slide, fraction))));
}
