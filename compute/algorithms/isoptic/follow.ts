import { AXIS_STEPS, CORNER_STEPS, type Lattice } from './lattice.ts';

/** The corners of a cell's lower face across each axis. */
const LOWER_FACES = [0x55, 0x33, 0x0f];

export function cornersOf(cells: readonly number[], stride: number): number[] {
  const corners: number[] = [];
  for (const cell of cells) for (let c = 0; c < 8; c++) corners.push(cell + stride * CORNER_STEPS[c]);
  return corners;
}

function isCrossed(inside: number, corners: number): boolean {
  return (inside & corners) !== 0 && (inside & corners) !== corners;
}

/**
 * Marks the cells that the surface crosses, from the seeds onwards until it closes, and returns them. With a `stage`,
 * each wave of cells has its corners measured first. Otherwise guesses serve.
 */
export async function follow(lattice: Lattice, seeds: number[], stride: number, stage?: string): Promise<number[]> {
  const crossed: number[] = [];
  const isNew = (cell: number): boolean => {
    const slot = lattice.slotOf(cell);
    const wasMarked = lattice.marks[slot] === stride;
    lattice.marks[slot] = stride;
    return !wasMarked;
  };
  const expected = 4 * Math.PI * (lattice.level.reach / (lattice.step * stride)) ** 2;
  for (const seed of seeds) isNew(seed);
  for (let wave = seeds; wave.length > 0; ) {
    if (stage) await lattice.measure(cornersOf(wave, stride), stage, crossed.length / expected, wave.length / expected);
    const next: number[] = [];
    for (const cell of wave) {
      const inside = lattice.insideCorners(cell, stride);
      if (!isCrossed(inside, 0xff)) continue;
      crossed.push(cell);
      for (let axis = 0; axis < 3; axis++) {
        const step = stride * AXIS_STEPS[axis];
        if (isCrossed(inside, LOWER_FACES[axis]) && isNew(cell - step)) next.push(cell - step);
        if (isCrossed(inside, 0xff - LOWER_FACES[axis]) && isNew(cell + step)) next.push(cell + step);
      }
    }
    wave = next;
  }
  return crossed;
}
