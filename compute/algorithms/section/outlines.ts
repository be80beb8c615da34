/** A closed polygon in a plane, or the corners of an open line. */
export type Ring = [number, number][];

export interface Outline {
  /** A closed outline's first point is not repeated. */
  points: Ring;
  isClosed: boolean;
}

/** A filled area, by its rim and the holes in it. */
export interface Region {
  rim: Ring;
  holes: Ring[];
}

/** A ring is inside another if so many of its corners all are, so one that only overlaps it is no hole. */
const NESTING_PROBES = 8;

export function areaOfRing(ring: Ring): number {
  const strips = ring.map(([x, y], at) => {
    const [nextX, nextY] = ring[(at + 1) % ring.length];
    return (x - nextX) * (y + nextY);
  });
  return Math.abs(strips.reduce((sum, strip) => sum + strip, 0)) / 2;
}

export function ringHolds(ring: Ring, [pointX, pointY]: Ring[number]): boolean {
  let last = ring[ring.length - 1];
  let isInside = false;
  for (const corner of ring) {
    const [x, y] = corner;
    if (y > pointY !== last[1] > pointY && x + ((pointY - y) * (last[0] - x)) / (last[1] - y) > pointX)
      isInside = !isInside;
    last = corner;
  }
  return isInside;
}

/** Sorts the closed outlines into rims and holes. An island in a hole is a region of its own. */
export function regionsOf(outlines: Outline[]): Region[] {
  const rings = outlines
    .filter(({ isClosed }) => isClosed)
    .map(({ points }) => ({ points, area: areaOfRing(points), box: boxOf(points) }))
    .sort((a, b) => b.area - a.area);
  /** By the ring that is its rim. */
  const regions = new Map<number, Region>();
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

export function areaOfRegions(regions: Region[]): number {
  return regions.reduce(
    (sum, { rim, holes }) => holes.reduce((rest, hole) => rest - areaOfRing(hole), sum + areaOfRing(rim)),
    0,
  );
}

function boxOf(ring: Ring): number[] {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const point of ring) {
    for (const axis of [0, 1]) {
      box[axis] = Math.min(box[axis], point[axis]);
      box[2 + axis] = Math.max(box[2 + axis], point[axis]);
    }
  }
  return box;
}
