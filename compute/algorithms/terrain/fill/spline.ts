// A spline in tension through cells that have gaps, solved from coarse to fine (Smith and Wessel, 1990).

import type { CellWindow } from '../../../geometry/raster/raster.ts';
import { HeightPlane } from '../height-plane.ts';

/** The stencil reaches this far, so a level's outer cells keep the heights that the coarser one gave them. */
const RIM = 2;
/** The coarsest level has no longer side, and starts as a plane. */
const LEAST_SIDE = 16;
const OVER_RELAXATION = 1.6;
const SWEEPS_IN_ROUND = 16;
const MOST_ROUNDS = 4;
/** A cell with this fraction of its area surveyed keeps its height. One with less pulls as a spring does. */
const [FIRM, SPRING] = [0.5, 400];

/** Heights in a window of some level's cells. */
export interface Heights extends CellWindow {
  values: Float32Array;
}

/** The data at one resolution. Each cell has the centroid of the finest cells in it that have a height. */
export class PyramidLevel {
  readonly z: Float32Array;
  /** From the cell's middle, in cells. */
  readonly x: Float32Array;
  readonly y: Float32Array;
  /** The fraction of the cell that has data. */
  readonly weight: Float32Array;

  constructor(readonly window: CellWindow) {
    [this.z, this.x, this.y, this.weight] = [0, 1, 2, 3].map(() => new Float32Array(window.width * window.height));
  }

  /** The finest level, from heights with NaN in their gaps. */
  static of({ values, ...window }: Heights): PyramidLevel {
    const level = new PyramidLevel(window);
    level.z.set(values);
    for (let at = 0; at < values.length; at++) if (!Number.isNaN(values[at])) level.weight[at] = 1;
    return level;
  }

  /** Takes in a level whose cells are 2 to the power `steps` times smaller. */
  add(fine: PyramidLevel, steps: number): void {
    const { z, x, y, weight, window } = this;
    const { left, top, width, height } = fine.window;
    const size = 2 ** -steps;
    for (let row = 0, from = 0; row < height; row++) {
      const ownRow = (top + row) >> steps;
      for (let column = 0; column < width; column++, from++) {
        if (fine.weight[from] === 0) continue;
        const ownColumn = (left + column) >> steps;
        const to = (ownRow - window.top) * window.width + ownColumn - window.left;
        const added = fine.weight[from] * size * size;
        weight[to] += added;
        const share = added / weight[to];
        z[to] += share * (fine.z[from] - z[to]);
        x[to] += share * ((left + column + 0.5 + fine.x[from]) * size - ownColumn - 0.5 - x[to]);
        y[to] += share * ((top + row + 0.5 + fine.y[from]) * size - ownRow - 0.5 - y[to]);
      }
    }
  }
}

/**
 * A height for every cell of `level`, whose cells are 2 to the power `step` of the finest. Slopes and curves carry on
 * into a gap for about `stiffness` finest cells, and beyond that it is spanned like a membrane. `known` is the answer
 * at some coarser step. It takes time in proportion to the cells.
 */
export function solveSpline(
  level: PyramidLevel,
  step: number,
  stiffness: number,
  known?: Heights & { step: number },
): Heights {
  const { window } = level;
  let values: Float32Array;
  if (known?.step === step + 1) values = refined(known, window);
  else if (!known && Math.max(window.width, window.height) <= LEAST_SIDE) values = planeThrough(level);
  else {
    const [left, top] = [window.left, window.top].map((start) => (start >> 1) - RIM);
    const [width, height] = [window.width, window.height].map((side) => (side >> 1) + 2 * RIM + 1);
    const coarse = new PyramidLevel({ left, top, width, height });
    coarse.add(level, 1);
    values = refined(solveSpline(coarse, step + 1, stiffness, known), window);
  }
  relax(level, values, (2 ** step / stiffness) ** 2, Math.min(MOST_ROUNDS, 2 ** step));
  return { ...window, values };
}

/** A narrow strip of data says little of the slope far from it, so the plane levels off well beyond its heights. */
function planeThrough({ window: { width }, x, y, z, weight }: PyramidLevel): Float32Array {
  const plane = new HeightPlane();
  for (let at = 0; at < z.length; at++)
    if (weight[at] > 0) plane.add((at % width) + x[at], Math.floor(at / width) + y[at], z[at], weight[at]);
  plane.fit(1e-6);
  const heights = z.filter((_, at) => weight[at] > 0);
  const [least, greatest] = [Math.min(...heights), Math.max(...heights)];
  const [floor, ceiling] = [2 * least - greatest, 2 * greatest - least];
  return z.map((_, at) => Math.max(floor, Math.min(ceiling, plane.heightAt(at % width, Math.floor(at / width)))));
}

/** At twice the resolution, by parabolas through three cells each way. */
function refined(coarse: Heights, { left, top, width, height }: CellWindow): Float32Array {
  const { values } = coarse;
  const fine = new Float32Array(width * height);
  const first = (left >> 1) - 1;
  const line = new Float64Array((width >> 1) + 4);
  const clamped = (index: number, count: number): number => Math.max(0, Math.min(count - 1, index));
  for (let row = 0; row < height; row++) {
    const [ownRow, towards] = [((top + row) >> 1) - coarse.top, (top + row) & 1 ? 1 : -1];
    const [near, own, far] = [towards, 0, -towards].map((step) => clamped(ownRow + step, coarse.height) * coarse.width);
    for (let at = 0; at < line.length; at++) {
      const column = clamped(first + at - coarse.left, coarse.width);
      line[at] = (5 * values[near + column] + 30 * values[own + column] - 3 * values[far + column]) / 32;
    }
    for (let column = 0; column < width; column++) {
      const at = ((left + column) >> 1) - first;
      const side = (left + column) & 1 ? 1 : -1;
      fine[row * width + column] = (5 * line[at + side] + 30 * line[at] - 3 * line[at - side]) / 32;
    }
  }
  return fine;
}

/** Sweeps the thin plate's equation, with `tension`, over the cells that the data leaves free. */
function relax(
  { window: { width, height }, x, y, z, weight }: PyramidLevel,
  values: Float32Array,
  tension: number,
  rounds: number,
): void {
  const free = new Int32Array(values.length);
  const targets = new Float32Array(values.length);
  for (let round = 0; round < rounds; round++) {
    let count = 0;
    for (let row = 0, at = 0; row < height; row++) {
      for (let column = 0; column < width; column++, at++) {
        const isInner = row >= RIM && column >= RIM && row < height - RIM && column < width - RIM;
        if (isInner && weight[at] < FIRM) free[count++] = at;
        if (weight[at] === 0) continue;
        // The centroid's height is carried to the cell's middle along the slope that the spline has so far.
        const rise = isInner
          ? x[at] * (values[at + 1] - values[at - 1]) + y[at] * (values[at + width] - values[at - width])
          : 0;
        targets[at] = z[at] - rise / 2;
      }
    }
    for (let at = 0; at < values.length; at++) if (weight[at] >= FIRM) values[at] = targets[at];
    for (let left = SWEEPS_IN_ROUND; left > 0; left--)
      sweep(values, width, free.subarray(0, count), weight, targets, tension);
  }
}

/** The cell before comes last in the sum, since each step must wait for it. */
function sweep(
  values: Float32Array,
  width: number,
  free: Int32Array,
  weight: Float32Array,
  targets: Float32Array,
  tension: number,
): void {
  const stiff = 8 + tension;
  const own = 20 + 4 * tension;
  for (let index = 0; index < free.length; index++) {
    const at = free[index];
    const above = at - width;
    const below = at + width;
    const sides = values[at + 1] + values[above] + values[below];
    const corners = values[above - 1] + values[above + 1] + (values[below - 1] + values[below + 1]);
    const beyond = values[at + 2] + values[above - width] + (values[below + width] + values[at - 2]);
    const pull = SPRING * weight[at];
    const gain = OVER_RELAXATION / (own + pull);
    const rest =
      (1 - OVER_RELAXATION) * values[at] + gain * (stiff * sides - 2 * corners + pull * targets[at] - beyond);
    values[at] = rest + gain * stiff * values[at - 1];
  }
}
