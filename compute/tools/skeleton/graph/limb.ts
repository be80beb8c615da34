// Whether a run of voxels from a tip inwards is a limb, and where its curve should end.
import { add, cross, length, normalize, scale, subtract, type Vec3 } from '../../../geometry/vector.ts';
import type { Volume } from '../solid/volume.ts';

/**
 * A limb's slenderness is how far it sticks out past a cross-section, over that section's half width, at the section
 * where this is greatest. It is about 1 for a dome, a rim or a right-angled corner, whatever their size.
 */
export const LIMB_SLENDERNESS = 1.4;
/** More than this need not be measured. */
const AMPLE_SLENDERNESS = 4;
/** In voxels: what roughness can add to a length, and the least half width that is believed. */
const ROUGHNESS = 1;
const LEAST_HALF_WIDTH = 1.5;
/** A curve ends where its radius starts to fall faster than this, as it does into a cap or towards a rim. */
const END_SLOPE = 0.33;
const CHORDS = 8;

interface Section {
  /** Its place in the run. */
  index: number;
  /** From the section to the far side of the tip's ball. */
  reach: number;
  halfWidth: number;
  slenderness: number;
}

export interface Limb {
  /** Slots, from the tip inwards. */
  run: number[];
  sections: Section[];
  /** The most slender section. */
  neck: Section;
}

function halfWidthAt(volume: Volume, point: Vec3, tangent: Vec3): number {
  const across = normalize(cross(tangent, Math.abs(tangent[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0]));
  const up = cross(tangent, across);
  let widest = 0;
  for (let chord = 0; chord < CHORDS; chord++) {
    const angle = (Math.PI * chord) / CHORDS;
    const direction = add(scale(across, Math.cos(angle)), scale(up, Math.sin(angle)));
    const width = volume.reach(point, direction, Infinity) + volume.reach(point, scale(direction, -1), Infinity);
    widest = Math.max(widest, width);
  }
  return Math.max(LEAST_HALF_WIDTH, widest / 2);
}

/** `run` has two voxels or more. */
export function measureLimb(volume: Volume, run: number[]): Limb {
  const pointAt = (index: number): Vec3 => volume.pointOf(run[Math.max(0, Math.min(run.length - 1, index))]);
  const sections: Section[] = [];
  for (let index = 1; index < run.length; ) {
    const [point, depth] = [pointAt(index), volume.depthOf(run[index])];
    const span = Math.max(2, Math.round(depth / 2));
    const tangent = normalize(subtract(pointAt(index + span), pointAt(index - span)));
    const reach = length(subtract(point, pointAt(0))) + volume.depthOf(run[0]);
    const halfWidth = halfWidthAt(volume, point, tangent);
    const slenderness = Math.min(AMPLE_SLENDERNESS, (reach - ROUGHNESS) / halfWidth);
    sections.push({ index, reach, halfWidth, slenderness });
    if (slenderness === AMPLE_SLENDERNESS) break;
    index += Math.ceil(depth / 6);
  }
  return { run, sections, neck: sections.reduce((a, b) => (b.slenderness > a.slenderness ? b : a)) };
}

/**
 * The place in the run, at most `limit`, at which to end the curve. The ridge of the depth goes on from there into a
 * rim or a corner. `keepsTaper` follows it all the way if the whole limb is such a corner, as a cone is.
 */
export function endOfLimb(volume: Volume, { run, sections, neck }: Limb, limit: number, keepsTaper: boolean): number {
  const last = Math.min(limit, (sections.find(({ slenderness }) => slenderness >= 2.5) ?? neck).index);
  const inner = volume.pointOf(run[last]);
  const worth = (index: number): number =>
    volume.depthOf(run[index]) + END_SLOPE * length(subtract(volume.pointOf(run[index]), inner));
  let end = 0;
  for (let index = 1; index <= last; index++) if (worth(index) >= worth(end)) end = index;
  if (keepsTaper && end >= 0.85 * last) return 0;

  // In a flat limb the ridge keeps its depth as it turns aside into a corner.
  const isFlatCorner = ({ index, reach, halfWidth }: Section): boolean =>
    index <= last && reach < 1.25 * halfWidth && halfWidth > 1.3 * volume.depthOf(run[index]) + ROUGHNESS;
  if (keepsTaper && neck.slenderness < LIMB_SLENDERNESS) return end;
  return Math.max(end, sections.findLast(isFlatCorner)?.index ?? 0);
}
