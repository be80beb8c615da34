import type { Job } from '../../core/job.ts';
import { THICKNESS } from '../../geometry/attribute.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { Report } from '../../geometry/report.ts';
import { withDenseAttribute } from '../../geometry/voxel-dense.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { Computed } from '../context.ts';
import { BitGrid } from '../morphology/bit-grid.ts';
import { distanceUnitOf } from '../morphology/distance-planes.ts';
import { brickBytes, checkMemory } from '../morphology/limits.ts';
import type { VoxelSolid } from '../solids/solid-of.ts';
import { ballThickness } from './ball-thickness.ts';
import { spreadSamples } from './spread-samples.ts';
import { type CoarseThickness, leastThickness, surveyWalls, type WallSample } from './survey-walls.ts';

/** In voxels. A thicker wall's voxels tell its thickness to about a tenth. */
const COARSE_DEPTH = 8;
const SAMPLING_ERROR = 0.015;

/**
 * Gives each voxel the diameter of the largest inscribed ball that holds it (Hildebrand and Rüegsegger). The thin walls
 * of a mesh are measured on the mesh itself. Time and memory are about linear in the grid's voxels.
 */
export async function measureThickness(
  job: Job,
  { grid, chords, thin, closed }: VoxelSolid,
  thinnerThan?: number,
): Promise<Omit<Computed<VoxelData>, 'extras'> & { isVolumeTrue?: boolean }> {
  const { dims, voxelCount } = grid;
  const area = dims[0] * dims[1];
  checkMemory(job, grid, { byVolume: 9 * area * dims[2] + 4 * voxelCount, byArea: 16 * brickBytes(grid) });
  await job.store.needRoom(4 * voxelCount);
  const values = await ballThickness(job, grid);
  let samples: WallSample[] = [];
  if (chords && thin) {
    const depth = Math.max(
      COARSE_DEPTH,
      Math.min(Math.max(...dims), (1.25 * (thinnerThan ?? 0)) / distanceUnitOf(grid)),
    );
    const [bits, unit] = [await BitGrid.load(job, grid), distanceUnitOf(grid)];
    const coarse: CoarseThickness = {
      isSet: (x, y, z) => bits.isSet(x, y, z),
      at: (x, y, z) => (bits.isSet(x, y, z) ? values[x + dims[0] * y + area * z] / unit : 0),
    };
    samples = await surveyWalls(job, chords, coarse, depth);
    await spreadSamples(job, grid, thin.walls, samples, depth, values);
  }
  const format = { name: THICKNESS, type: 'float32', components: 1 } as const;
  const data = await withDenseAttribute(job.store, grid, format, (first, end) =>
    values.subarray(first * area, end * area),
  );
  const report = voxelReport(grid, values, thinnerThan);
  if (samples.length === 0) return { data, report };
  const sampled = samples.reduce((sum, { volume }) => sum + volume, 0) * voxelVolume(grid);
  // The sum of the parts' volumes is exact, unless the samples show that they overlap.
  const measured = closed && Math.abs(closed.volume / sampled - 1) < SAMPLING_ERROR ? closed.volume : undefined;
  const volume = measured ?? grid.voxelCount * voxelVolume(grid) - ((await thin?.excessIn(job, grid)) ?? 0);
  return {
    data,
    report: { ...report, ...sampleReport(grid, samples, volume, report.greatestThickness, thinnerThan) },
    isVolumeTrue: true,
  };
}

function voxelReport(
  grid: VoxelData,
  values: Float32Array,
  thinnerThan?: number,
): Report & { greatestThickness: number } {
  const [limit, unit] = [Math.fround(thinnerThan ?? 0), distanceUnitOf(grid)];
  let [least, greatest, sum, weights, thin] = [Infinity, 0, 0, 0, 0];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (value === 0) continue;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
    if (value < limit) thin++;
    // A wall that is thinner than its voxel fills only part of it.
    const weight = Math.min(1, value / unit);
    sum += weight * value;
    weights += weight;
  }
  return {
    volume: grid.voxelCount * voxelVolume(grid),
    leastThickness: least,
    meanThickness: sum / weights,
    greatestThickness: greatest,
    ...(thinnerThan !== undefined && { thinVolume: thin * voxelVolume(grid) }),
  };
}

function sampleReport(
  grid: VoxelData,
  samples: WallSample[],
  volume: number,
  greatest: number,
  thinnerThan?: number,
): Report {
  const unit = distanceUnitOf(grid);
  // A wall that was drawn at just the limit passes, whatever the rounding of its coordinates.
  const limit = (thinnerThan ?? 0) / unit - 1e-6 * Math.max(...grid.dims);
  const thin =
    voxelVolume(grid) * samples.reduce((sum, sample) => sum + (sample.thickness < limit ? sample.volume : 0), 0);
  const isAllThin = greatest < unit * limit && samples.every(({ thickness }) => thickness < limit);
  return {
    volume,
    leastThickness: Math.min(greatest, unit * leastThickness(samples)),
    ...(thinnerThan !== undefined && { thinVolume: isAllThin ? volume : Math.min(volume, thin) }),
  };
}
