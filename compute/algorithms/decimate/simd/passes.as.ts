// The steps of a pass: cost what has changed, cut the mesh into patches, and collapse each patch on one thread.
// A collapse is made only if all the neighbours of both ends are in its patch, so no thread reads what another writes.

import { vector } from '../../../parallel/vectors.as.ts';
import { intAt, mapped, NONE, setInt, takeFrom, toStarts } from './arrays.as';
import { ALLOWED, collapse, examine, LOWEST_FLOOR, REFUSED } from './collapse.as';
import { costVertex } from './cost.as';
import { guarded } from './guard.as';
import { after, firstAt, nextVertex, positionOf, previousVertex } from './mesh.as';
import { DEAD_KEY, STALE_KEY, stateOf, usesVolume } from './state.as';
import { mortonCode } from './tree.as';
import { addScaled } from './vector.as';

/** The vertices that were left at the last cut, their keys at the last survey, and those that may propose. */
export let live: usize = 0;
export let liveKeys: usize = 0;
export let candidates: usize = 0;
/** For each patch, where its candidates start and end. */
export let patchRuns: usize = 0;

/** Each round opens the threshold by this much of a key, which is a factor of the square root of two in cost. */
const ROUND_STEP = 1 << 22;

export function surveyLive(first: i32, end: i32): void {
  for (let index = first; index < end; index++) {
    const vertex = intAt(live, index);
    const state = stateOf(vertex);
    // What stood in a guarded vertex's way need not have been its neighbour, and may be gone.
    if (guarded !== 0 && state.floor > 0 && state.key !== DEAD_KEY) {
      state.key = STALE_KEY;
      state.floor = LOWEST_FLOOR;
    }
    if (state.key === STALE_KEY) updateCosts(vertex, false);
    setInt(liveKeys, index, state.key);
  }
}

/** Costs a stale vertex. One that has been refused before goes on until it finds a collapse that is allowed. */
function updateCosts(vertex: i32, isCut: bool): void {
  // The volume cost reads a neighbour's own triangles, which another patch may be changing.
  if (usesVolume && isCut && bordersPatch(vertex)) return;
  const state = stateOf(vertex);
  do costVertex(vertex);
  while (state.floor > 0 && state.key < STALE_KEY && examine(vertex, isCut) === REFUSED);
}

function bordersPatch(vertex: i32): bool {
  const patch = stateOf(vertex).patch;
  for (let corner = firstAt(vertex); corner !== NONE; corner = after(corner)) {
    if (nextVertex(corner) === NONE) continue;
    if (stateOf(nextVertex(corner)).patch !== patch || stateOf(previousVertex(corner)).patch !== patch) return true;
  }
  return false;
}

/** Drops from the lists the vertices that are gone. */
export function dropDead(count: i32): i32 {
  let left = 0;
  for (let index = 0; index < count; index++) {
    const key = intAt(liveKeys, index);
    setInt(live, left, intAt(live, index));
    setInt(liveKeys, left, key);
    left += i32(u32(key) !== DEAD_KEY);
  }
  return left;
}

/** Notes each live vertex's cell in a grid that wraps round, so that shifting it moves every border. */
export function findCells(
  first: i32,
  end: i32,
  cells: usize,
  cellsPerUnit: f32,
  x: f32,
  y: f32,
  z: f32,
  mask: i32,
): void {
  const shift = vector(x, y, z);
  for (let index = first; index < end; index++) {
    const cell = i32x4.trunc_sat_f32x4_s(f32x4.floor(addScaled(shift, positionOf(mapped(live, index)), cellsPerUnit)));
    setInt(cells, index, mortonCode(v128.and(cell, i32x4.splat(mask))));
  }
}

/** A patch is a run of whole cells in Morton order. `counts` has a zero for each cell, and `patchRuns` two for each patch. */
export function cutPatches(
  count: i32,
  cells: usize,
  counts: usize,
  cellCount: i32,
  patchBits: i32,
  threshold: u32,
): void {
  for (let index = 0; index < count; index++) takeFrom(counts, intAt(cells, index));
  toStarts(counts, cellCount);
  for (let cell = cellCount - 1; cell >= 0; cell--) {
    const start = intAt(counts, cell);
    setInt(patchRuns, 2 * (start >> patchBits), start);
    setInt(patchRuns, 2 * (start >> patchBits) + 1, start);
  }
  for (let index = 0; index < count; index++) {
    const vertex = intAt(live, index);
    const patch = intAt(counts, intAt(cells, index)) >> patchBits;
    const end = intAt(patchRuns, 2 * patch + 1);
    stateOf(vertex).patch = u16(patch);
    setInt(candidates, end, vertex);
    setInt(patchRuns, 2 * patch + 1, end + i32(u32(intAt(liveKeys, index)) <= threshold));
  }
}

/** For a mesh that is not cut. Returns their count. */
export function listCandidates(count: i32, threshold: u32): i32 {
  let found = 0;
  for (let index = 0; index < count; index++) {
    setInt(candidates, found, intAt(live, index));
    found += i32(u32(intAt(liveKeys, index)) <= threshold);
  }
  return found;
}

/** Returns the triangles removed, which stop at `most`. In a pass of one round, each vertex proposes once. */
export function collapseRound(
  first: i32,
  end: i32,
  threshold: u32,
  round: i32,
  rounds: i32,
  most: i32,
  isCut: bool,
): i32 {
  const limit = i32(threshold) - max(0, rounds - round - 2) * ROUND_STEP;
  let removed = 0;
  for (let index = first; index < end && removed < most; index++) {
    const vertex = intAt(candidates, index);
    const state = stateOf(vertex);
    if (state.key === STALE_KEY && rounds > 1) updateCosts(vertex, isCut);
    if (state.key <= u32(max(0, limit)) && examine(vertex, isCut) === ALLOWED) removed += collapse(vertex);
  }
  return removed;
}

export function collapsePatches(first: i32, end: i32, threshold: u32, rounds: i32): i32 {
  let removed = 0;
  for (let patch = first; patch < end; patch++) {
    const start = intAt(patchRuns, 2 * patch);
    const stop = intAt(patchRuns, 2 * patch + 1);
    // A vertex may take several neighbours, but the pass was planned for one each.
    const most = removed + 2 * (stop - start);
    for (let round = 0; round < rounds; round++)
      removed += collapseRound(start, stop, threshold, round, rounds, most - removed, true);
  }
  return removed;
}

export function notePatches(count: i32, patches: usize): void {
  for (let vertex = 0; vertex < count; vertex++) setInt(patches, vertex, stateOf(vertex).patch);
}
