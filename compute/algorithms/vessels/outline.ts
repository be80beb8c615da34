import { areaOfRing, type Ring } from '../../geometry/ring.ts';

export interface CrossSection {
  area: number;
  /** The least and greatest width between parallel lines. */
  leastDiameter: number;
  greatestDiameter: number;
}

/** A section for each station, and the variance of the blur that they were measured through. */
export interface Sections {
  sections: CrossSection[];
  blurVariance: number;
}

const CALIPER_ANGLES = 45;

export function measureRing(ring: Ring): CrossSection {
  const widths = Array.from({ length: CALIPER_ANGLES }, (_, step) => {
    const [cos, sin] = [Math.cos((Math.PI * step) / CALIPER_ANGLES), Math.sin((Math.PI * step) / CALIPER_ANGLES)];
    let [least, greatest] = [Infinity, -Infinity];
    for (const [x, y] of ring) {
      least = Math.min(least, x * cos + y * sin);
      greatest = Math.max(greatest, x * cos + y * sin);
    }
    return greatest - least;
  });
  return { area: areaOfRing(ring), leastDiameter: Math.min(...widths), greatestDiameter: Math.max(...widths) };
}

export function circleOf(radius: number): CrossSection {
  return { area: Math.PI * radius ** 2, leastDiameter: 2 * radius, greatestDiameter: 2 * radius };
}

/** The same section with `area` more, added evenly round its wall. */
export function widened({ area: own, leastDiameter, greatestDiameter }: CrossSection, area: number): CrossSection {
  const gain = diameterOf(Math.max(0, own + area)) - diameterOf(own);
  return {
    area: Math.max(0, own + area),
    leastDiameter: Math.max(0, leastDiameter + gain),
    greatestDiameter: greatestDiameter + gain,
  };
}

/** Of the circle with this area. */
export function diameterOf(area: number): number {
  return 2 * Math.sqrt(area / Math.PI);
}
