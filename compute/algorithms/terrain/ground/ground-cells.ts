import { median } from '../../../core/quantile.ts';
import { LocalPlane } from './local-plane.ts';
import type { LowPoints } from './low-points.ts';
import { removeByOpening } from './opening.ts';
import { removePatches } from './patches.ts';

const PATCH_ROUNDS = 4;
const NOISE_PROBES = 2000;
// Lengths in metres.
const MOST_NOISE = 0.1;
const PIT_DEPTH = 0.3;
/** How far a cell may stand above the plane of its neighbours: on smooth ground, and the most that roughness adds. */
const SPIKE = { smooth: 0.15, added: 0.7 };
const GROWTH = { smooth: 0.1, added: 1 };

interface Growth {
  /** How many times the roughness of its neighbours a cell may lie off their plane. */
  roughnesses: number;
  waves: number;
}
const SMOOTH_GROWTH: Growth = { roughnesses: 0, waves: Infinity };
/** It follows break lines, and stops soon, or it would climb a hedge and spread over a roof. */
const ROUGH_GROWTH: Growth = { roughnesses: 2, waves: 4 };

/** 1 for each cell whose low point is on the ground. It may choose another of a cell's points to stand for it. */
export function findGroundCells(lows: LowPoints): Uint8Array {
  const isGround = new Uint8Array(lows.z.length);
  for (let cell = 0; cell < isGround.length; cell++) isGround[cell] = Number.isNaN(lows.z[cell]) ? 0 : 1;
  removePits(lows, isGround);
  removeByOpening(lows, isGround);
  for (let round = 0; round < PATCH_ROUNDS; round++) if (!removePatches(lows, isGround)) break;
  const noise = noiseOf(lows, isGround);
  removeSpikes(lows, isGround, noise);
  grow(lows, isGround, noise, SMOOTH_GROWTH);
  removePatches(lows, isGround);
  grow(lows, isGround, noise, ROUGH_GROWTH);
  return isGround;
}

/** A low point well under a smooth surface is an outlier. Under a rough one, it may be ground seen through leaves. */
function removePits(lows: LowPoints, isGround: Uint8Array): void {
  const { z, width, metre } = lows;
  const plane = new LocalPlane(lows);
  const isFilled = isGround.slice();
  const depth = PIT_DEPTH * metre + 0.05;
  const sides = [1, width, width - 1, width + 1];
  for (let cell = 0; cell < z.length; cell++) {
    if (!isFilled[cell]) continue;
    let level = 0;
    for (let side = 0; side < 4 && cell > width && cell + width + 1 < z.length; side++)
      if (z[cell - sides[side]] + z[cell + sides[side]] < 2 * z[cell] + depth) level++;
    if (level > 1 || plane.gather(cell, 2, isFilled, Infinity, 0) < 6) continue;
    plane.fit();
    const isBelow = (): boolean => plane.rise > depth && plane.rise > 4 * plane.roughness;
    for (let spare = plane.count >> 2; spare > 0 && !isBelow(); spare--) plane.dropFarthest();
    if (isBelow()) isGround[cell] = 0;
  }
}

/** How far the ground's low points usually lie from the plane of those round them. */
function noiseOf(lows: LowPoints, isGround: Uint8Array): number {
  const plane = new LocalPlane(lows);
  const roughness: number[] = [];
  for (let cell = 0; cell < isGround.length; cell += Math.ceil(isGround.length / NOISE_PROBES)) {
    if (!isGround[cell] || plane.gatherEnough(cell, 7, isGround, Infinity, 0) < 7) continue;
    plane.fit();
    roughness.push(plane.roughness);
  }
  return Math.min(MOST_NOISE * lows.metre, median(roughness));
}

/** On a slope, an opening misses what is lower than the ground just uphill of it. */
function removeSpikes(lows: LowPoints, isGround: Uint8Array, noise: number): void {
  const plane = new LocalPlane(lows);
  const before = isGround.slice();
  const { metre } = lows;
  const limit = SPIKE.smooth * metre + 1.5 * noise;
  for (let cell = 0; cell < before.length; cell++) {
    if (!before[cell]) continue;
    if (plane.gatherEnough(cell, 5, before, Infinity, 0) < 2) isGround[cell] = 0;
    else {
      plane.fit();
      const { rise, gap, roughness } = plane;
      const isSpike = -rise > limit + Math.min(SPIKE.added * metre, 0.1 * gap + 2.5 * roughness);
      if (isSpike || rise > limit + 0.3 * gap + 4 * roughness) isGround[cell] = 0;
    }
  }
}

/** Takes back what continues the ground's slope: hilltops, heaps, the edges of terraces, and gaps between trees. */
function grow(lows: LowPoints, isGround: Uint8Array, noise: number, { roughnesses, waves }: Growth): void {
  const { heights, depth, width, height, metre } = lows;
  const plane = new LocalPlane(lows);
  const limit = GROWTH.smooth * metre + 3 * noise;
  const fits = (cell: number): boolean => {
    for (let rank = 0; rank < depth && heights[depth * cell + rank] < Infinity; rank++) {
      lows.choose(cell, rank);
      if (plane.gather(cell, 2, isGround, limit, 2) < 4) continue;
      plane.fit();
      const bend = 0.05 + 0.25 * plane.steepness;
      // The limit allows for noise already, so only what is rougher than that is a break in the ground.
      const broken = roughnesses * Math.max(0, plane.roughness - 1.5 * noise);
      const slack = limit + Math.min(GROWTH.added * metre, bend * plane.gap + broken);
      if (-plane.rise > slack) break;
      if (plane.rise < 2 * slack) return true;
    }
    lows.choose(cell, 0);
    return false;
  };
  const isOpen = (cell: number): boolean => !isGround[cell] && heights[depth * cell] < Infinity;
  let front: number[] = [];
  for (let cell = 0; cell < isGround.length; cell++) if (isOpen(cell)) front.push(cell);
  const lastWave = new Uint32Array(isGround.length);
  for (let wave = 1; front.length > 0 && wave <= waves; wave++) {
    const joined = front.filter(fits);
    for (const cell of joined) isGround[cell] = 1;
    front = [];
    for (const cell of joined) {
      const [column, row] = [cell % width, Math.floor(cell / width)];
      for (let line = Math.max(0, row - 2); line <= Math.min(height - 1, row + 2); line++)
        for (
          let other = line * width + Math.max(0, column - 2);
          other <= line * width + Math.min(width - 1, column + 2);
          other++
        ) {
          if (!isOpen(other) || lastWave[other] === wave) continue;
          lastWave[other] = wave;
          front.push(other);
        }
    }
  }
}
