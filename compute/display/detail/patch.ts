import type { Job } from '../../core/job.ts';
import { type Attribute, type Column, columnValues, elementBytes, formatOf } from '../../geometry/attribute.ts';
import { coveredArea } from '../../geometry/cloud/chunk-spacing.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { axisOf } from '../../geometry/cloud/point-fields.ts';
import { Reusable } from '../../geometry/cloud/reusable.ts';
import { subtract, type Vec3 } from '../../geometry/vector.ts';
import { type ColorScale, type Colouring, colouringAttribute } from '../color-scale.ts';
import { countsViews, shownColors, stopsFor } from '../colors.ts';
import type { DetailNode } from './detail-node.ts';
import { evenPicks, readPicks } from './read-picks.ts';

/** Shaders cannot be trusted with NaN, so values beyond `MAX_VALUE` stand for these. */
export const [NO_DATA_VALUE, UNSEEN_VALUE] = [3e38, -3e38];
const MAX_VALUE = 1e37;
/** A chunk counts as at most this many times as sparse as its node, or strays would be drawn as blots. */
const MAX_SPARSENESS = 4;

/** Which points of the chunks that a job is given make up one node's sample. */
export interface PatchPlan {
  quotas: number[];
  clump: number;
  origin: Vec3;
  maxSpacing: number;
  /** Is taken off each value, so that float32 can tell GPS times apart. */
  base: number;
}

/** A node's sample as the GPU takes it: views of one buffer. */
export interface DetailPatch {
  positions: Float32Array;
  /** The distance that each point has to cover. */
  spacings: Float32Array;
  /** For a colour scale. */
  values: Float32Array;
  /** Otherwise the same memory holds red, green and blue, and is not all used. */
  colors: Uint8Array;
}

const POINT_BYTES = 20;

export function patchIn(buffer: ArrayBufferLike): DetailPatch {
  const count = buffer.byteLength / POINT_BYTES;
  return {
    positions: new Float32Array(buffer, 0, 3 * count),
    spacings: new Float32Array(buffer, 12 * count, count),
    values: new Float32Array(buffer, 16 * count, count),
    colors: new Uint8Array(buffer, 16 * count, 3 * count),
  };
}

/** The value of the scale's range that is nearest to zero. */
export function baseOf(scale: ColorScale | undefined): number {
  return scale ? Math.max(scale.range[0], Math.min(scale.range[1], 0)) : 0;
}

export function planOf({ chunks, quotas, clump, spacing }: DetailNode, base: number): PatchPlan {
  const { origin } = chunks.reduce((most, chunk) => (chunk.count > most.count ? chunk : most));
  return { quotas, clump, origin, maxSpacing: MAX_SPARSENESS * spacing, base };
}

/** `data` lists just the node's chunks. */
export async function readPatch(
  job: Job,
  colouring: Colouring & { data: CloudData },
  { quotas, clump, origin, maxSpacing, base }: PatchPlan,
): Promise<Uint8Array> {
  const { data, up } = colouring;
  const attribute = colouringAttribute(colouring);
  const bytes = new Uint8Array(POINT_BYTES * quotas.reduce((sum, quota) => sum + quota, 0));
  const patch = patchIn(bytes.buffer);
  const room = new Reusable(Uint8Array);
  let done = 0;
  for (const [index, chunk] of data.chunks.entries()) {
    await job.advance('Preparing the view', index / quotas.length);
    const picks = evenPicks(chunk.count, quotas[index], clump);
    const positions = new Float32Array(
      (await readPicks(job.store, data.positions, 12, chunk.first, picks, room)).buffer,
    );
    const shift = subtract(chunk.origin, origin);
    for (let at = 0; at < positions.length; at++) patch.positions[3 * done + at] = positions[at] + shift[at % 3];
    const spacing = Math.sqrt((coveredArea(chunk) * clumpiness(chunk.count, picks.length, clump)) / picks.length);
    patch.spacings.fill(Math.min(maxSpacing, spacing), done, done + picks.length);
    if (attribute) {
      const picked = await readPicks(job.store, attribute.values, elementBytes(attribute), chunk.first, picks, room);
      const column = { ...formatOf(attribute), bytes: picked };
      if (stopsFor(attribute)) shade(patch, done, attribute, column, base);
      else patch.colors.set(shownColors(attribute, data.attributes, column), 3 * done);
    } else {
      const axis = axisOf(up);
      const lift = chunk.origin[axis] - base;
      for (let i = 0; i < picks.length; i++) patch.values[done + i] = positions[3 * i + axis] + lift;
    }
    done += picks.length;
  }
  return bytes;
}

/** How many points of a clump fall, in effect, on one spot: none spread out while the chunk is large. */
function clumpiness(count: number, picked: number, clump: number): number {
  return Math.max(1, Math.min(clump / 2, count / picked / 64));
}

function shade(patch: DetailPatch, first: number, attribute: Attribute, column: Column, base: number): void {
  const values = columnValues(column);
  const marksZero = countsViews(attribute);
  for (let at = 0, i = first; at < values.length; at += column.components, i++) {
    const value = values[at];
    if (!Number.isFinite(value)) patch.values[i] = NO_DATA_VALUE;
    else if (marksZero && value === 0) patch.values[i] = UNSEEN_VALUE;
    else patch.values[i] = Math.max(-MAX_VALUE, Math.min(MAX_VALUE, value - base));
  }
}
