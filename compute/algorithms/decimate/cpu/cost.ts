// The CPU's cost.wgsl: where an edge would collapse to, and at what cost.

import { mix32 } from '../../../core/random.ts';
import { nextCorner, previousCorner } from '../../../geometry/topology/triangles.ts';
import { BLOCKED_KEY, DEAD_KEY, FIXED, INTERIOR, TUNING } from '../collapser.ts';
import { solveDamped } from '../solve.ts';
import { AREA, addShifted, addSquare, type CollapseState, errorAt, LINEAR, QUADRIC_WORDS, VOLUME } from './state.ts';

/** Whether `a` is the end that stays. */
export function isKept({ kinds }: CollapseState, a: number, b: number): boolean {
  return kinds[a] === kinds[b] ? a < b : kinds[a] > kinds[b];
}

/** Infinity for a collapse that is not allowed. */
export function collapseCost(state: CollapseState, kept: number, gone: number): number {
  const { positions, quadrics, kinds, rules, merged } = state;
  if (kinds[gone] === FIXED) return Infinity;
  const x = positions[3 * gone] - positions[3 * kept];
  const y = positions[3 * gone + 1] - positions[3 * kept + 1];
  const z = positions[3 * gone + 2] - positions[3 * kept + 2];
  for (let i = 0; i < QUADRIC_WORDS; i++) merged[i] = quadrics[QUADRIC_WORDS * kept + i];
  addShifted(merged, quadrics, QUADRIC_WORDS * gone, -x, -y, -z);
  if (state.fieldWords > 0) addFieldDifferences(state, kept, gone, x, y, z);
  let error = rules.usesVolume ? placeByVolume(state, kept, gone, x, y, z) : placeByQuadric(state, kept, gone, x, y, z);
  const area = merged[AREA] + 1e-20;
  if (state.held) error = holdToPlanes(state, kept, gone, error);
  if (error > rules.maxDeviation ** 2 * area) return Infinity;
  return costOf(error, area, x * x + y * y + z * z, kept, gone);
}

/** Brings `step` into the planes of the flat faces that either end is on, and returns the error there. */
function holdToPlanes(state: CollapseState, kept: number, gone: number, error: number): number {
  const { held, planeSolver, merged, step } = state;
  state.mergedPlanes = held?.[kept] ?? 0;
  if (!held || !planeSolver || (held[kept] | held[gone]) === 0 || state.kinds[kept] === FIXED) return error;
  state.mergedPlanes = planeSolver.gather(held[kept], held[gone], state.positions, 3 * kept, step);
  if (!planeSolver.isOutside) return error;
  const q = merged;
  const x = step[0];
  const y = step[1];
  const z = step[2];
  if (state.rules.usesVolume) {
    planeSolver.project(step);
    return error + q[AREA] * ((step[0] - x) ** 2 + (step[1] - y) ** 2 + (step[2] - z) ** 2);
  }
  // Pulling towards the free solution, not the midpoint, leaves the corner of a border where it is.
  const pull = state.rules.midpointPull * (q[0] + q[3] + q[5]) + 1e-12;
  planeSolver.solve(q, 0, pull, pull * x - q[LINEAR], pull * y - q[LINEAR + 1], pull * z - q[LINEAR + 2], step);
  return errorAt(q, 0, step[0], step[1], step[2]);
}

function roughCost({ positions, quadrics: q }: CollapseState, vertex: number, other: number): number {
  const x = positions[3 * other] - positions[3 * vertex];
  const y = positions[3 * other + 1] - positions[3 * vertex + 1];
  const z = positions[3 * other + 2] - positions[3 * vertex + 2];
  const at = QUADRIC_WORDS * vertex;
  return costOf(errorAt(q, at, x, y, z), 2 * q[at + AREA] + 1e-20, x * x + y * y + z * z, vertex, other);
}

function costOf(error: number, area: number, lengthSquared: number, a: number, b: number): number {
  // The jitter breaks ties, which a regular mesh is full of.
  const jitter = 1 + (mix32(a + Math.imul(b, 0x9e3779b1)) >>> 8) / 2 ** 28;
  // Dividing by no power of the area would be best for the mean distance, and by the area itself for the largest.
  return (
    ((error + TUNING.lengthCost * lengthSquared * (area + lengthSquared)) / Math.sqrt(area * Math.sqrt(area)) + 1e-30) *
    jitter
  );
}

function placeByQuadric(state: CollapseState, kept: number, gone: number, x: number, y: number, z: number): number {
  const { merged, step } = state;
  const q = merged;
  if (state.kinds[kept] === FIXED) {
    step.fill(0);
    return errorAt(q, 0, 0, 0, 0);
  }
  const fraction = state.kinds[kept] === state.kinds[gone] ? 0.5 : 0;
  const pull = state.rules.midpointPull * (q[0] + q[3] + q[5]) + 1e-12;
  solveDamped(
    q,
    0,
    pull,
    pull * fraction * x - q[LINEAR],
    pull * fraction * y - q[LINEAR + 1],
    pull * fraction * z - q[LINEAR + 2],
    step,
  );
  return errorAt(q, 0, step[0], step[1], step[2]);
}

/** Two sets of linear fits, pooled, gain the square of the difference between their means. */
function addFieldDifferences(
  { fields, fieldWords, merged }: CollapseState,
  kept: number,
  gone: number,
  x: number,
  y: number,
  z: number,
): void {
  const a = fieldWords * kept;
  const b = fieldWords * gone;
  if (fields[a] === 0 || fields[b] === 0) return;
  const weight = (fields[a] * fields[b]) / (fields[a] + fields[b]);
  for (let i = 1; i < fieldWords; i += 4) {
    const goneAtKept = fields[b + i + 3] - fields[b + i] * x - fields[b + i + 1] * y - fields[b + i + 2] * z;
    addSquare(
      merged,
      weight,
      fields[a + i] - fields[b + i],
      fields[a + i + 1] - fields[b + i + 1],
      fields[a + i + 2] - fields[b + i + 2],
      fields[a + i + 3] - goneAtKept,
    );
  }
}

/** Tries the midpoint and both ends. The error is the square of the volume, by area; the quadric holds only lines and attributes. */
function placeByVolume(state: CollapseState, kept: number, gone: number, x: number, y: number, z: number): number {
  const { merged, step } = state;
  const [byKept, byGone] = [sweptVolume(state, kept, x, y, z), sweptVolume(state, gone, x, y, z)];
  const before = merged[VOLUME];
  let least = Infinity;
  for (const fraction of state.kinds[kept] === state.kinds[gone] ? [0.5, 0, 1] : [0]) {
    const volume = before + fraction * byKept + (1 - fraction) * byGone;
    const error =
      (volume * volume) / (merged[AREA] + 1e-20) + errorAt(merged, 0, fraction * x, fraction * y, fraction * z);
    if (error >= least) continue;
    least = error;
    merged[VOLUME] = volume;
    step.set([fraction * x, fraction * y, fraction * z]);
  }
  return least;
}

/** The volume that a vertex's triangles sweep as it moves by (x, y, z). */
function sweptVolume(
  { positions, vertexAt, heads, nexts }: CollapseState,
  vertex: number,
  x: number,
  y: number,
  z: number,
): number {
  let sum = 0;
  for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner]) {
    if (vertexAt[corner] < 0) continue;
    const b = 3 * vertexAt[nextCorner(corner)];
    const c = 3 * vertexAt[previousCorner(corner)];
    const ux = positions[b] - positions[3 * vertex];
    const uy = positions[b + 1] - positions[3 * vertex + 1];
    const uz = positions[b + 2] - positions[3 * vertex + 2];
    const vx = positions[c] - positions[3 * vertex];
    const vy = positions[c + 1] - positions[3 * vertex + 1];
    const vz = positions[c + 2] - positions[3 * vertex + 2];
    sum += Math.abs(x * (uy * vz - uz * vy) + y * (uz * vx - ux * vz) + z * (ux * vy - uy * vx));
  }
  return sum / 6;
}

/** Finds the vertex's cheapest collapse above its floor, and unlinks its corners that are gone. */
export function costVertex(state: CollapseState, vertex: number): void {
  const { vertexAt, heads, nexts } = state;
  const floor = state.floors[vertex];
  const sides = state.kinds[vertex] === INTERIOR ? 1 : 2;
  let least = Infinity;
  let last = -1;
  for (let corner = heads[vertex]; corner >= 0; corner = nexts[corner]) {
    if (vertexAt[corner] < 0) {
      if (last < 0) heads[vertex] = nexts[corner];
      else nexts[last] = nexts[corner];
      continue;
    }
    last = corner;
    for (let side = 0; side < sides && state.kinds[vertex] !== FIXED; side++) {
      const other = vertexAt[side === 0 ? nextCorner(corner) : previousCorner(corner)];
      const kept = isKept(state, vertex, other) ? vertex : other;
      const cost = state.rules.isRough
        ? roughCost(state, vertex, other)
        : collapseCost(state, kept, vertex + other - kept);
      if (!(cost < least && cost > floor)) continue;
      least = cost;
      state.partners[vertex] = other;
    }
  }
  if (least < Infinity) state.costs[vertex] = least;
  else state.keys[vertex] = last < 0 ? DEAD_KEY : BLOCKED_KEY;
}
