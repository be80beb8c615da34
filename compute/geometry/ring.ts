import type { Pair } from './raster/raster.ts';

/** A closed polygon in a plane, or the corners of an open line. */
export type Ring = Pair[];

export function sidesOf(ring: Ring): [Pair, Pair][] {
  return ring.map((corner, at) => [corner, ring[(at + 1) % ring.length]]);
}

/** Positive if it runs anticlockwise with y up. */
export function signedAreaOfRing(ring: Ring): number {
  const [[x, y]] = ring;
  return sidesOf(ring).reduce((sum, [a, b]) => sum + (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x), 0) / 2;
}

/** Its least x and y, and then its greatest. */
export function boxOfRing(ring: Ring): [Pair, Pair] {
  return [Math.min, Math.max].map((pick) => ring.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])])) as [
    Pair,
    Pair,
  ];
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

export function areaOfRing(ring: Ring): number {
  return ring.length > 0 ? Math.abs(signedAreaOfRing(ring)) : 0;
}
