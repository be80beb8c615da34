import { sampleSurface } from '../../geometry/distance/surface-samples.ts';
import { cornersOf, follow } from './follow.ts';
import { CORNER_STEPS, indexOn, type Lattice, nodeAt } from './lattice.ts';

const STAGE = 'Searching';
/** Of a coarse cell's range of gaps. One that misses the surface by less may hide a fold of it, and is divided too. */
const NEAR_MISS = 0.25;
const AREA_SAMPLES = 1000;
const VERTEX_SAMPLES = 4000;
const FLOOD_LINES = 8;

/** Each marks the cells, one step wide, that the surface crosses, and returns them. */
export const LATTICE_SEARCHES = { auto: coarseToFine, grid: fullGrid, flood: floodFill };

export async function measureCoarsest(lattice: Lattice): Promise<void> {
  await lattice.measure(coarsestNodes(lattice, lattice.size), STAGE);
}

function coarsestNodes({ coarsest }: Lattice, last: number): number[] {
  const nodes: number[] = [];
  for (let z = 0; z <= last; z += coarsest) {
    for (let y = 0; y <= last; y += coarsest) for (let x = 0; x <= last; x += coarsest) nodes.push(nodeAt(x, y, z));
  }
  return nodes;
}

/** The cells at which rows of measured nodes leave the inside. Every closed sheet that a row meets has one. */
function exitsAmong(lattice: Lattice, nodes: readonly number[]): number[] {
  return nodes.filter((node) => lattice.gap(node) < 0 && lattice.gap(node + 1) >= 0);
}

async function fullGrid(lattice: Lattice): Promise<number[]> {
  const { size, low, step, level } = lattice;
  const [cx, cy, cz] = level.centre.map((coordinate, axis) => (coordinate - low[axis]) / step);
  const reach = level.reach / step;
  lattice.needRoom((4 / 3) * Math.PI * reach ** 3);
  const seeds: number[][] = [];
  for (let z = 0; z <= size; z++) {
    const nodes: number[] = [];
    for (let y = 0; y <= size; y++) {
      const half = Math.sqrt(reach ** 2 - (y - cy) ** 2 - (z - cz) ** 2);
      for (let x = Math.ceil(cx - half); x <= cx + half; x++) nodes.push(nodeAt(x, y, z));
    }
    await lattice.measure(nodes, STAGE, z / size, 1 / size);
    seeds.push(exitsAmong(lattice, nodes));
  }
  return follow(lattice, seeds.flat(), 1);
}

async function floodFill(lattice: Lattice): Promise<number[]> {
  const { points } = sampleSurface(lattice.level.meter.subject.surface, FLOOD_LINES);
  const lines = Array.from({ length: FLOOD_LINES }, (_, line) => {
    const cell = lattice.cellRound(points, line, 1);
    return Array.from({ length: lattice.size + 1 }, (_, x) => cell - indexOn(cell, 0) + x);
  }).flat();
  await lattice.measure(lines, STAGE);
  return follow(lattice, [...new Set(exitsAmong(lattice, lines))], 1, STAGE);
}

/** Points all over the object, and on its small parts too. */
export function objectSamples(lattice: Lattice): Float32Array {
  const { surface } = lattice.level.meter.subject;
  const samples = [...sampleSurface(surface, AREA_SAMPLES).points];
  const skip = Math.ceil(surface.indices.length / VERTEX_SAMPLES);
  for (let corner = 0; corner < surface.indices.length; corner += skip) {
    for (let axis = 0; axis < 3; axis++) samples.push(surface.positions[3 * surface.indices[corner] + axis]);
  }
  return Float32Array.from(samples);
}

/**
 * Halves the cells near the surface again and again. The finest nodes are only guessed, since each vertex is measured
 * anyway. The object is always inside, so where it seems not to be there is a sheet too small for the coarser cells.
 */
async function coarseToFine(lattice: Lattice): Promise<number[]> {
  const samples = objectSamples(lattice);
  let exposed = Array.from({ length: samples.length / 3 }, (_, sample) => lattice.cellRound(samples, sample, 1));
  let cells = coarsestNodes(lattice, lattice.size - 1);
  for (let stride = lattice.coarsest; ; stride /= 2) {
    const margin = stride > 2 ? NEAR_MISS : 0;
    const coarser = ~nodeAt(stride - 1, stride - 1, stride - 1);
    exposed = exposed.filter((cell) => lattice.insideCorners(cell & coarser, stride) !== 0xff);
    const onObject = [...new Set(exposed.map((cell) => cell & coarser))];
    await lattice.measure(cornersOf(onObject, stride), STAGE);
    const near = cells.filter((cell) => isNearSurface(lattice, cell, stride, margin));
    const seeds = onObject.length > 0 ? [...new Set([...near, ...onObject])] : near;
    if (stride === 1) return follow(lattice, seeds, 1);
    const crossed = await follow(lattice, seeds, stride, STAGE);
    const missed = seeds.filter(
      (cell) => !isNearSurface(lattice, cell, stride, 0) && isNearSurface(lattice, cell, stride, margin),
    );
    cells = cornersOf([...crossed, ...missed], stride / 2);
  }
}

function isNearSurface(lattice: Lattice, cell: number, stride: number, margin: number): boolean {
  let least = Infinity;
  let greatest = -Infinity;
  for (let corner = 0; corner < 8; corner++) {
    const gap = lattice.gap(cell + stride * CORNER_STEPS[corner]);
    if (gap < least) least = gap;
    if (gap > greatest) greatest = gap;
  }
  const slack = margin * (greatest - least);
  return least - slack < 0 && greatest + slack >= 0;
}
