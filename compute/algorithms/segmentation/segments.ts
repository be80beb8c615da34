// A mask or a labelled grid as one grid of bits for each segment, to edit apart and store together.
import { lowestBit } from '../../core/bits.ts';
import type { Job } from '../../core/job.ts';
import { listed } from '../../core/wording.ts';
import { columnValues } from '../../geometry/attribute.ts';
import { GridWriter } from '../../geometry/grid-writer.ts';
import { BRICK_SIDE, MATERIAL, type VoxelData, type VoxelMaterial } from '../../geometry/voxel-grid.ts';
import { segmentsByLabel } from '../../geometry/voxel-labels.ts';
import { attributeNamed, forEachRow, readSlab, SlabPlaces } from '../../geometry/voxel-slab.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { combineGrids } from '../morphology/combine-bricks.ts';
import { gatherRanked, Ranks, ranksOfSlab } from '../morphology/ranks.ts';
import { inherit } from '../morphology/remove-voxels.ts';

/** By label. A mask is one segment, with the label 1. Voxels that segments share are in each. */
export type SegmentMasks = Map<number, BitGrid>;

function ownersOf({ materials = [] }: VoxelData): Map<number, number[]> {
  return new Map([...segmentsByLabel(materials)].map(([label, segments]) => [label, segments.map((one) => one.label)]));
}

export async function loadSegments(job: Job, grid: VoxelData): Promise<SegmentMasks> {
  const attribute = attributeNamed(grid, MATERIAL);
  if (!attribute) return new Map([[1, await BitGrid.load(job, grid)]]);
  const owners = ownersOf(grid);
  const segments: SegmentMasks = new Map();
  const add = (label: number, x: number, y: number, z: number, word: number): void => {
    for (const owner of owners.get(label) ?? [label]) {
      const bits = segments.get(owner) ?? new BitGrid(grid.dims);
      segments.set(owner, bits);
      bits.setInRow(x, y, z, word);
    }
  };
  for (const slab of grid.slabs.keys()) {
    await job.advance('Reading labels', slab / grid.slabs.length);
    const { brickAt, columns } = await readSlab(job.store, grid, slab, [attribute]);
    const labels = columnValues(columns[0]);
    forEachRow(grid.dims, brickAt, (word, x, y, z, first) => {
      // `run` gathers neighbours of one label.
      for (let rest = word, at = first, run = 0; rest !== 0; at++) {
        run |= rest & -rest;
        rest &= rest - 1;
        if (rest !== 0 && labels[at + 1] === labels[at]) continue;
        add(labels[at], x, y, BRICK_SIDE * slab + z, run);
        run = 0;
      }
    });
    for (const bits of segments.values()) bits.tidy(slab);
  }
  return new Map([...segments].sort(([a], [b]) => a - b));
}

export function materialOf({ materials }: VoxelData, label: number): VoxelMaterial {
  return materials?.find((material) => material.label === label) ?? { label, name: `label ${label}` };
}

/**
 * The grid with its segments replaced. A voxel stays with the segment that had it while that still does, so one segment
 * never grows into another. Other attributes are kept unless voxels were added, which would have no value.
 */
export async function storeSegments(job: Job, grid: VoxelData, segments: SegmentMasks): Promise<VoxelData> {
  const all = [...segments.values()].reduce((a, b) => combineGrids('union', a, b), new BitGrid(grid.dims));
  const before = await BitGrid.load(job, grid);
  const labelled = attributeNamed(grid, MATERIAL);
  let others = grid.attributes?.filter((attribute) => attribute !== labelled) ?? [];
  if (others.length > 0 && combineGrids('subtract', all, before).count() > 0) {
    job.warn(
      `the new voxels have no ${listed(
        others.map(({ name }) => name),
        'or',
      )}, so the result has none`,
    );
    others = [];
  }
  const type = Math.max(labelled?.range[1] ?? 0, ...segments.keys()) > 255 ? 'uint16' : 'uint8';
  const writer = new GridWriter(
    job.store,
    grid,
    labelled ? [...others, { name: MATERIAL, type, components: 1 }] : others,
  );
  const ranks = new Ranks(before);
  for (let slab = 0; slab < all.slabCount; slab++) {
    await job.advance('Storing voxels', slab / all.slabCount);
    const runs: ArrayBufferView[] = [];
    if (others.length > 0) {
      const sources = ranksOfSlab(ranks, all, slab);
      for (const attribute of others) runs.push(await gatherRanked(job, attribute, sources));
    }
    if (labelled) {
      const labels = await labelsOfSlab(job, grid, slab, segments, new SlabPlaces(grid.dims, all.slab(slab)));
      runs.push(type === 'uint8' ? Uint8Array.from(labels) : labels);
    }
    await writer.addSlab(all.slab(slab), runs);
  }
  return { ...inherit(writer.finish(), grid), ...(grid.maskValue !== undefined && { maskValue: grid.maskValue }) };
}

async function labelsOfSlab(
  job: Job,
  grid: VoxelData,
  slab: number,
  segments: SegmentMasks,
  places: SlabPlaces,
): Promise<Uint16Array> {
  const labels = new Uint16Array(places.count);
  for (const [label, bits] of segments)
    forEachRow(grid.dims, bits.slab(slab), (word, x, y, z) => {
      for (let rest = word; rest !== 0; rest &= rest - 1) labels[places.of(x + lowestBit(rest), y, z)] ||= label;
    });
  const owners = ownersOf(grid);
  const { brickAt, columns } = await readSlab(
    job.store,
    grid,
    slab,
    grid.attributes?.filter(({ name }) => name === MATERIAL),
  );
  const old = columnValues(columns[0]);
  forEachRow(grid.dims, brickAt, (word, firstX, y, z, first) => {
    for (let rest = word, at = first; rest !== 0; rest &= rest - 1, at++) {
      const x = firstX + lowestBit(rest);
      const had = owners.get(old[at]) ?? [old[at]];
      const still = had.filter((owner) => segments.get(owner)?.isSet(x, y, BRICK_SIDE * slab + z));
      if (still.length > 0) labels[places.of(x, y, z)] = still.length === had.length ? old[at] : still[0];
    }
  });
  return labels;
}

/** Edits each segment apart. */
export async function editSegments(
  job: Job,
  grid: VoxelData,
  edit: (bits: BitGrid) => Promise<BitGrid>,
): Promise<VoxelData> {
  const segments = await loadSegments(job, grid);
  for (const [label, bits] of segments) segments.set(label, await edit(bits));
  return storeSegments(job, grid, segments);
}
