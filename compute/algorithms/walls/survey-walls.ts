import type { Job } from '../../core/job.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { add, scale, type Vec3 } from '../../geometry/vector.ts';
import { type Chords, diffuseDirection, evenly, pointAlong, windingChange } from './chords.ts';
import { forEachSample } from './surface-samples.ts';
import { isBacked, type Mask } from './thin-voxels.ts';
import { wallThicknessAt } from './wall-gauge.ts';

/** A stratum keeps from half this many samples to this many. */
const STRATUM_SAMPLES = 8192;
/** One that has fewer casts several chords from each. */
const MAX_REPEATS = 8;
const LAST_OCTAVE = 10;
/** One in so many of the samples of deep solid is measured in full, for a part that has no thin wall. */
const THICK_STRIDE = 16;

/** In thicknesses of its wall. */
const NEAR = 4;
/** In faces of voxels. */
const LEAST_AREA = 0.25;

/** A point inside a solid, the thickness of its wall (Infinity for some deep ones), and the part of the solid's volume that it stands for. */
export interface WallSample {
  point: Vec3;
  thickness: number;
  volume: number;
}

/** A voxelized solid, and its voxels' own measure of its thickness: zero where they are unset. */
export interface CoarseThickness extends Mask {
  at(x: number, y: number, z: number): number;
}

interface Stratum {
  seen: number;
  /** The fraction that is kept. */
  rate: number;
  kept: { point: Vec3; normal: Vec3; area: number; key: number }[];
}

/**
 * Measures a mesh's walls on the mesh itself, however thin. Every voxel's worth of its surface is sorted by the depth of
 * the solid behind it, in octaves down from `depth`, and each octave is sampled alike, so that one small thin place is
 * not lost among large thick ones. A sample gives a point on a diffuse chord, and its volume by Cauchy's formula.
 *
 * Lengths are in the voxels of `centres`, which spares rays where the solid is plainly deep. The cost is a short ray for
 * each voxel of thin surface, and about ten rays for each of some thousands of samples in each octave.
 */
export async function surveyWalls(
  job: Job,
  chords: Chords,
  centres: CoarseThickness,
  depth: number,
): Promise<WallSample[]> {
  const strata = new Map<number, Stratum>();
  const { min, max } = boundsOfPoints(chords.surface.positions, chords.surface.indices);
  const sort = (point: Vec3, normal: Vec3, area: number): void => {
    const behind = isBacked(centres, point, normal, 1, depth)
      ? depth
      : chords.from(point, scale(normal, -1), depth)?.length;
    if (behind === undefined) return;
    const octave = Math.min(
      LAST_OCTAVE,
      Math.max(0, Math.ceil(Math.log2(depth / Math.min(behind, coarseUnder(centres, point, normal))))),
    );
    const stratum = strata.get(octave) ?? { seen: 0, rate: 1, kept: [] };
    strata.set(octave, stratum);
    const key = evenly(stratum.seen++, 2);
    if (key >= stratum.rate || stratum.kept.push({ point, normal, area, key }) < STRATUM_SAMPLES) return;
    stratum.rate /= 2;
    stratum.kept = stratum.kept.filter((sample) => sample.key < stratum.rate);
  };
  const box = { min: add(min, [-1, -1, -1]), max: add(max, [1, 1, 1]) };
  await forEachSample(chords.surface, box, 1, sort, (fraction) => job.advance('Finding walls', fraction));

  const samples: WallSample[] = [];
  for (const [done, [octave, { rate, kept }]] of [...strata].entries()) {
    const repeats = Math.min(MAX_REPEATS, Math.ceil(STRATUM_SAMPLES / 4 / kept.length));
    for (let index = 0; index < repeats * kept.length; index++) {
      const { point: start, normal, area } = kept[Math.floor(index / repeats)];
      if (index % 256 === 0) await job.advance('Measuring walls', (done + index / repeats / kept.length) / strata.size);
      const direction = diffuseDirection(normal, index);
      const chord = chords.from(start, direction, Infinity);
      // A line that does not end in the open began in another part.
      if (!chord || chord.length === Infinity || windingChange(chord.crossings, -Infinity, Infinity) !== 0) continue;
      const limit = octave === 0 && index % THICK_STRIDE === 0 ? Infinity : depth;
      // Each end of a chord answers for its own half. A thin wall's first stretch of it gets a point to itself.
      const [half, near] = [chord.length / 2, octave > 0 ? (NEAR * depth) / 2 ** octave : Infinity];
      for (const [from, to] of half > near
        ? [
            [0, near],
            [near, half],
          ]
        : [[0, half]]) {
        const distance = from + (0.02 + 0.96 * evenly(index, 2)) * (to - from);
        const point = pointAlong(start, direction, distance);
        const winding = windingChange(chord.crossings, -Infinity, distance);
        const thickness = wallThicknessAt(chords, point, winding, normal, index, limit);
        samples.push({ point, thickness, volume: (area * (to - from)) / (2 * rate * repeats * chord.layers) });
      }
    }
  }
  return samples;
}

/** The rim of a thin wall has much behind it, but its voxels tell what it belongs to. */
function coarseUnder(centres: CoarseThickness, point: Vec3, normal: Vec3): number {
  const at = (depth: number): number =>
    centres.at(
      Math.floor(point[0] - depth * normal[0]),
      Math.floor(point[1] - depth * normal[1]),
      Math.floor(point[2] - depth * normal[2]),
    );
  return at(0.5) || at(1.2) || Infinity;
}

/** Of the walls with some area to them. A scan has creases where two triangles all but touch, and those are no wall. */
export function leastThickness(samples: WallSample[]): number {
  let area = 0;
  for (const { thickness, volume } of [...samples].sort((a, b) => a.thickness - b.thickness)) {
    area += volume / thickness;
    if (area >= LEAST_AREA) return thickness;
  }
  return samples.reduce((least, { thickness }) => Math.min(least, thickness), Infinity);
}
