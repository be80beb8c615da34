import type { Job } from '../../core/job.ts';
import { asNumbers, type NumberArray } from '../../core/scalars.ts';
import { type Attribute, COLOR, fullBrightness, isColor } from '../../geometry/attribute.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { MATERIAL, type VoxelData } from '../../geometry/voxel-grid.ts';
import { labelColor } from '../../geometry/voxel-labels.ts';
import { attributeNamed, readSlab } from '../../geometry/voxel-slab.ts';

const MAX_COLORS = 255;
const PLAIN: Vec3 = [200, 200, 200];
/** Colours are first counted in cells of 64 levels a side. */
const CELLS = 2 ** 18;

export interface VoxPalette {
  /** Entry 0 is a file's colour 1. */
  colors: Vec3[];
  attribute?: Attribute;
  /** The file's colour for a slab's voxel, given the slab's run of the attribute. */
  indexOf(run: NumberArray, place: number): number;
}

export async function paletteOf(job: Job, grid: VoxelData): Promise<VoxPalette> {
  const [color, material] = [attributeNamed(grid, COLOR), attributeNamed(grid, MATERIAL)];
  if (color && isColor(color)) return colorPalette(job, grid, color);
  if (!material) return { colors: [PLAIN], indexOf: () => 1 };
  // Labels keep their numbers if those fit; otherwise they are counted off.
  const listed = grid.materials ?? [];
  const labels =
    material.range[1] <= MAX_COLORS
      ? Array.from({ length: MAX_COLORS }, (_, index) => index + 1)
      : listed.map(({ label }) => label);
  if (labels.length > MAX_COLORS) job.warn(`MagicaVoxel has ${MAX_COLORS} colours, so some labels share one`);
  const indices = new Map(labels.map((label, index) => [label, 1 + (index % MAX_COLORS)]));
  return {
    colors: labels
      .slice(0, MAX_COLORS)
      .map((label) => labelColor(listed.find((other) => other.label === label) ?? { label })),
    attribute: material,
    indexOf: (run, place) => indices.get(run[place]) ?? 1,
  };
}

/** The box of colours with the most error is cut at its mean, until there are enough. */
async function colorPalette(job: Job, grid: VoxelData, attribute: Attribute): Promise<VoxPalette> {
  const { components } = attribute;
  const toBytes = 255 / fullBrightness(attribute);
  const level = (value: number): number => Math.min(255, value * toBytes) >> 2;
  const cellOf = (run: NumberArray, place: number): number =>
    level(run[components * place]) |
    (level(run[components * place + 1]) << 6) |
    (level(run[components * place + 2]) << 12);
  const [counts, sums] = [new Float64Array(CELLS), new Float64Array(3 * CELLS)];
  for (let slab = 0; slab < grid.slabs.length; slab++) {
    await job.advance('Choosing colours', slab / grid.slabs.length);
    const { count, columns } = await readSlab(job.store, grid, slab, [attribute]);
    const run = asNumbers(attribute.type, columns[0].bytes);
    for (let place = 0; place < count; place++) {
      const cell = cellOf(run, place);
      counts[cell]++;
      for (let c = 0; c < 3; c++) sums[3 * cell + c] += toBytes * run[components * place + c];
    }
  }

  const colorOf = (cell: number, c: number): number => sums[3 * cell + c] / counts[cell];
  const boxOf = (cells: number[]): { cells: number[]; mean: Vec3; axis: number; error: number } => {
    const total = cells.reduce((sum, cell) => sum + counts[cell], 0);
    const mean = vec3((c) => cells.reduce((sum, cell) => sum + sums[3 * cell + c], 0) / (total || 1));
    const errors = vec3((c) => cells.reduce((sum, cell) => sum + counts[cell] * (colorOf(cell, c) - mean[c]) ** 2, 0));
    return {
      cells,
      mean,
      axis: errors.indexOf(Math.max(...errors)),
      error: cells.length > 1 ? Math.max(...errors) : 0,
    };
  };
  const boxes = [boxOf([...counts.keys()].filter((cell) => counts[cell] > 0))];
  while (boxes.length < MAX_COLORS && boxes[0].error > 0) {
    const { cells, mean, axis } = boxes[0];
    const halves = [true, false].map((isLow) =>
      boxOf(cells.filter((cell) => colorOf(cell, axis) < mean[axis] === isLow)),
    );
    boxes.splice(0, 1, ...halves);
    boxes.sort((a, b) => b.error - a.error);
  }
  const indices = new Uint8Array(CELLS);
  for (const [index, { cells }] of boxes.entries()) for (const cell of cells) indices[cell] = index + 1;
  return {
    colors: boxes.map(({ mean }) => vec3((c) => Math.round(mean[c]))),
    attribute,
    indexOf: (run, place) => indices[cellOf(run, place)],
  };
}
