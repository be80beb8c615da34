import { InputError } from '../../core/errors.ts';
import { median, quantile } from '../../core/quantile.ts';
import { coordinate } from '../../core/wording.ts';
import { gridToWorld, worldToGrid } from '../../geometry/grid-frame.ts';
import { add, scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { ValueRange } from './range-test.ts';
import { interpolated, type ScalarVolume } from './scalar-volume.ts';

const RAYS = 128;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A ray has left the seed's tissue once it is this many deviations of the noise from it. */
const EDGE_DEVIATIONS = 3.5;
/** Of the spread of all that the rays meet. Without it, the faintest shading of a clean scan would be an edge. */
const LEAST_EDGE = 0.04;
/** Fewer of the rays than this meet only something in passing. */
const LEAST_RAYS = 0.15;
/** In voxels, each way from the seed. */
const NOISE_REACH = 8;

/** The grey value at a seed, and those of the tissues next to it. */
export interface Surroundings {
  own: number;
  darker?: number;
  brighter?: number;
}

export function voxelAt({ frame, bits }: Pick<ScalarVolume, 'frame' | 'bits'>, point: Vec3): Vec3 {
  const at = worldToGrid(frame, point);
  const voxel = vec3((axis) => Math.floor(at[axis]));
  if (!bits.holds(...voxel)) throw new InputError(`the point ${point.map(coordinate).join(',')} is outside the grid`);
  return voxel;
}

/** The deviation of the noise, from differences two voxels apart: a scanner's filter makes neighbours alike. */
function noiseNear(volume: ScalarVolume, [x, y, z]: Vec3): number {
  const steps: number[] = [];
  for (let k = z - 2; k <= z + 2; k++)
    for (let j = y - NOISE_REACH; j <= y + NOISE_REACH; j++)
      for (let i = x - NOISE_REACH; i <= x + NOISE_REACH; i++)
        steps.push(Math.abs(volume.at(i + 2, j, k) - volume.at(i, j, k)));
  return (1.4826 / Math.SQRT2) * median(steps.filter(Number.isFinite));
}

/** The values along a ray, until it leaves the scan, each averaged with its neighbours. */
function profile(volume: ScalarVolume, start: Vec3, direction: Vec3, step: number): number[] {
  const values: number[] = [];
  for (;;) {
    const value = interpolated(
      volume,
      ...worldToGrid(volume.frame, add(start, scale(direction, step * values.length))),
    );
    if (Number.isNaN(value)) break;
    values.push(value);
  }
  return values.map((value, at) => ((values[at - 1] ?? value) + value + (values[at + 1] ?? value)) / 3);
}

/** The value at which a profile settles after its first edge, and where that edge is. `span` samples cross a voxel. */
function beyondEdge(
  values: number[],
  own: number,
  least: number,
  span: number,
): { value: number; edge: number } | undefined {
  const edge = values.findIndex((value, at) => Math.abs(value - own) > least && Math.abs(values[at + 1] - own) > least);
  if (edge < 0) return undefined;
  const side = Math.sign(values[edge] - own);
  let at = edge;
  while (side * (values[at + span] - values[at]) > 0.1 * Math.abs(values[at] - own)) at++;
  return { value: median(values.slice(at, at + 2 * span + 1)), edge };
}

/** Casts rays from a seed to the first edge that each meets. The cost follows the scan's side, not its volume. */
export function surroundingsOf(volume: ScalarVolume, seed: Vec3): Surroundings {
  const voxel = voxelAt(volume, seed);
  const start = gridToWorld(volume.frame, add(voxel, [0.5, 0.5, 0.5]));
  const [step, coarsest] = [Math.min(...volume.frame.voxelSize), Math.max(...volume.frame.voxelSize)];
  const profiles = Array.from({ length: RAYS }, (_, ray) => {
    const z = (2 * ray + 1) / RAYS - 1;
    const [across, turn] = [Math.sqrt(1 - z * z), ray * GOLDEN_ANGLE];
    return profile(volume, start, [across * Math.cos(turn), across * Math.sin(turn), z], step);
  });
  const all = profiles.flat();
  const least = Math.max(
    EDGE_DEVIATIONS * noiseNear(volume, voxel),
    LEAST_EDGE * (quantile(all, 0.999) - quantile(all, 0.001)),
  );
  const span = Math.max(2, Math.round(coarsest / step));
  const around = (own: number): Surroundings & { nearest: number } => {
    const met = profiles.flatMap((values) => beyondEdge(values, own, least, span) ?? []);
    const [darker, brighter] = [
      met.filter(({ value }) => value < own - least),
      met.filter(({ value }) => value > own + least),
    ];
    // Of several tissues on one side, the one most like the seed's must stay out.
    const tissue = (side: typeof met, fraction: number): number | undefined =>
      side.length >= LEAST_RAYS * met.length && side.length > 0
        ? quantile(
            side.map(({ value }) => value),
            fraction,
          )
        : undefined;
    const nearest = Math.max(
      ...[darker, brighter].map((side) =>
        quantile(
          side.map(({ edge }) => edge),
          0.25,
        ),
      ),
    );
    return { own, darker: tissue(darker, 0.75), brighter: tissue(brighter, 0.25), nearest };
  };
  const { nearest, ...found } = around(median(profiles.flatMap((values) => values.slice(1, 2))));
  const { own, darker, brighter } = found;
  if (darker === undefined && brighter === undefined)
    throw new InputError(
      `no edge stands out from the noise round ${seed.map(coordinate).join(',')}; give the range of values`,
    );
  if (darker === undefined || brighter === undefined || nearest > span) return found;
  // The seed is on the slope between two tissues, and is taken for the one that it is more like.
  return brighter - own < own - darker ? { own: brighter, darker } : { own: darker, brighter };
}

/** Reaches `fraction` of the way to each neighbouring tissue. Half way is where a blurred edge truly lies. */
export function rangeWithin(
  { own, darker = -Infinity, brighter = Infinity }: Surroundings,
  fraction = 0.5,
): ValueRange {
  return { min: own + fraction * (darker - own), max: own + fraction * (brighter - own) };
}
