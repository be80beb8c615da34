import { areaOfRing, boxOfRing, type Ring, ringHolds } from '../../geometry/ring.ts';

export interface SectionOutline {
  /** A closed outline's first point is not repeated. */
  points: Ring;
  isClosed: boolean;
}

/** A filled area, by its rim and the holes in it. */
export interface SectionFace {
  rim: Ring;
  holes: Ring[];
}

/** A ring is inside another if so many of its corners all are, so one that only overlaps it is no hole. */
const NESTING_PROBES = 8;

/** Sorts the closed outlines into rims and holes. An island in a hole is a region of its own. */
export function facesOfSection(outlines: SectionOutline[]): SectionFace[] {
  const rings = outlines
    .filter(({ isClosed }) => isClosed)
    .map(({ points }) => ({ points, area: areaOfRing(points), box: boxOfRing(points).flat() }))
    .sort((a, b) => b.area - a.area);
  /** By the ring that is its rim. */
  const regions = new Map<number, SectionFace>();
  for (const [index, { points, box }] of rings.entries()) {
    const probes = points.filter((_, at) => at % Math.ceil(points.length / NESTING_PROBES) === 0);
    let parent = index - 1;
    for (; parent >= 0; parent--) {
      const outer = rings[parent].box;
      if (outer[0] > box[0] || outer[1] > box[1] || outer[2] < box[2] || outer[3] < box[3]) continue;
      if (probes.every((point) => ringHolds(rings[parent].points, point))) break;
    }
    if (!regions.get(parent)?.holes.push(points)) regions.set(index, { rim: points, holes: [] });
  }
  return [...regions.values()];
}

export function areaOfFaces(regions: SectionFace[]): number {
  return regions.reduce(
    (sum, { rim, holes }) => holes.reduce((rest, hole) => rest - areaOfRing(hole), sum + areaOfRing(rim)),
    0,
  );
}
