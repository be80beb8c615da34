// What the collapses keep for each vertex, as mesh.wgsl does.

import { add, highs, splat } from '../../../parallel/lanes.as';
import { dot, withW, wOf, xOf } from '../../../parallel/vectors.as.ts';
import { matrixTimes, zero } from './vector.as';

export let states: usize = 0;
export let quadrics: usize = 0;
/** For each vertex: a weight in x, then for each channel the mean gradient and, in w, the value of its linear fit. */
export let fields: usize = 0;
export let channelCount = 0;

// Explained at `CollapseRules` in collapser.ts.
export let usesVolume: bool = false;
export let isRough: bool = false;
export let maxDeviation: f32 = 0;

/** What a vertex may do. An edge collapses towards the end of the higher kind. */
export const INTERIOR = 0;
/** On a border or a seam: it merges with another such vertex only along that line. */
export const ON_LINE = 1;
/** Where seams meet or end, or locked: it neither moves nor goes. */
export const FIXED = 2;

export const STALE_KEY: u32 = 0xfffffffd;
export const BLOCKED_KEY: u32 = 0xfffffffe;
export const DEAD_KEY: u32 = 0xffffffff;

export class State {
  /** The bits of its cheapest collapse's cost, and the other end of that. */
  key: u32;
  partner: i32;
  /** Collapses up to this key have been refused. Once above zero it stays so, and marks the vertex as doubtful. */
  floor: u32;
  patch: u16;
  kind: u16;
}

/** The squared distance to a set of planes, about the vertex's own position so that float32 is enough. */
export class Quadric {
  /** With the area in w. */
  diagonal: v128;
  /** With the volume swept so far in w. */
  mixed: v128;
  /** With the constant in w. */
  linear: v128;
  /** The mean normal of the surface that the vertex stands for. */
  facing: v128;
}

export function stateOf(vertex: i32): State {
  return changetype<State>(states + (vertex << 4));
}

export function quadricOf(vertex: i32): Quadric {
  return changetype<Quadric>(quadrics + (vertex << 6));
}

export function fieldOf(vertex: i32, index: i32): usize {
  return fields + ((vertex * (channelCount + 1) + index) << 4);
}

/** The linear terms of the same quadric about a point that is `p` from its own. The new constant is the error there. */
// @inline
export function shifted(diagonal: v128, mixed: v128, linear: v128, p: v128): v128 {
  const moved = add(matrixTimes(diagonal, mixed, p), linear);
  return withW(moved, wOf(linear) + dot(p, add(moved, linear)));
}

export function atLeastZero(value: f32): f32 {
  return xOf(highs(splat(value), zero()));
}
