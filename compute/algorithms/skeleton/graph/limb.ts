// Whether a run of voxels from a tip inwards is a limb, and where its curve should end.
import { normalize, subtract, type Vec3 } from '../../../geometry/vector.ts';
import type { SolidVoxels } from '../solid/volume.ts';

/**
 * A limb's slenderness is how far it sticks out past a cross-section, over that section's half width, at the section
 * where this is greatest. It is about 1 for a dome, a rim or a right-angled corner, whatever their size.
 */
export const LIMB_SLENDERNESS = 1.4;
/** More than this need not be measured. */
const AMPLE_SLENDERNESS = 4;
/** In voxels: what roughness can add to a length, and the least half width that is believed. */
const ROUGHNESS = 1.4;
const LEAST_HALF_WIDTH = 1.5;
/** A curve ends where its radius starts to fall faster than this, as it does into a cap or towards a rim. */
const END_SLOPE = 0.33;
const CLIMB_SLOPE = 0.55;

interface Section {
  /** Its place in the run. */
  index: number;
  /** From the section to the far side of the balls before it. */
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

/** `run` has two voxels or more. */
export function measureLimb(volume: SolidVoxels, run: number[]): Limb {
  const pointAt = (index: number): Vec3 => volume.pointOf(run[Math.max(0, Math.min(run.length - 1, index))]);
  const sections: Section[] = [];
  for (let index = 1; index < run.length; ) {
    const depth = volume.depthOf(run[index]);
    const span = Math.max(2, Math.round(depth / 2));
    const tangent = normalize(subtract(pointAt(index + span), pointAt(index - span)));
    const reachPast = (outer: number): number => volume.gapBetween(run[index], run[outer]) + volume.depthOf(run[outer]);
    const reach = sections.reduce((most, section) => Math.max(most, reachPast(section.index)), reachPast(0));
    const halfWidth = Math.max(LEAST_HALF_WIDTH, volume.halfWidthAt(run[index], tangent, reach));
    const slenderness = Math.min(AMPLE_SLENDERNESS, (reach - ROUGHNESS) / halfWidth);
    sections.push({ index, reach, halfWidth, slenderness });
    if (slenderness === AMPLE_SLENDERNESS) break;
    index += Math.ceil(depth / 6);
  }
  return { run, sections, neck: sections.reduce((a, b) => (b.slenderness > a.slenderness ? b : a)) };
}

/** The run without its first climb from the wall to the ridge, if it has one. At least two voxels are left. */
export function fromRidge(volume: SolidVoxels, run: number[]): number[] {
  // On a rough wall it may go a few voxels before it starts to climb.
  const foot = Math.max(0, run.slice(0, 4).findIndex((slot) => volume.depthOf(slot) > 1.5) - 1);
  let start = 0;
  for (let index = foot + 1; index < run.length - 1; index++) {
    const from = run[Math.max(foot, start)];
    const rise = volume.depthOf(run[index]) - volume.depthOf(from);
    const shortfall = CLIMB_SLOPE * volume.gapBetween(from, run[index]) - rise;
    if (shortfall < 0) start = index;
    if (shortfall > 2) break;
  }
  return run.slice(start);
}

/**
 * The place in the run, at most `limit`, at which to end the curve. The ridge of the depth goes on from there into a
 * rim or a corner. `keepsTaper` follows it all the way if the whole limb is such a corner, as a cone is.
 */
export function endOfLimb(
  volume: SolidVoxels,
  { run, sections, neck }: Limb,
  limit: number,
  keepsTaper: boolean,
): number {
  const isFirstNeck = ({ slenderness }: Section, at: number): boolean =>
    slenderness >= 2.5 || (slenderness >= LIMB_SLENDERNESS && sections[at + 1]?.slenderness < 0.8 * slenderness);
  const last = Math.min(limit, neck.index, (sections.find(isFirstNeck) ?? neck).index);
  const worth = (index: number): number =>
    volume.depthOf(run[index]) + END_SLOPE * volume.gapBetween(run[index], run[last]);
  let end = 0;
  for (let index = 1; index <= last; index++) if (worth(index) >= worth(end)) end = index;
  if (keepsTaper && end >= 0.85 * last)
    return Math.max(
      0,
      run.slice(0, Math.ceil(last / 2)).findIndex((slot) => volume.depthOf(slot) > 1.5),
    );

  // In a flat limb the ridge keeps its depth as it turns aside into a corner.
  const deepest = run.slice(0, last + 1).reduce((most, slot) => Math.max(most, volume.depthOf(slot)), 0);
  const isFlatCorner = ({ index, reach, halfWidth }: Section): boolean =>
    index <= last &&
    reach < 1.25 * halfWidth &&
    halfWidth > 1.3 * deepest + 1 &&
    volume.depthOf(run[index]) > 0.7 * deepest;
  const clear = sections.findIndex(({ slenderness }) => slenderness > 1.25);
  if (keepsTaper && neck.slenderness < LIMB_SLENDERNESS) return end;
  return Math.max(end, sections.slice(0, clear < 0 ? undefined : clear).findLast(isFlatCorner)?.index ?? 0);
}
