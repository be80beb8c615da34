import { contours } from 'd3-contour';
import type { Job } from '../../core/job.ts';
import { median, quantile } from '../../core/quantile.ts';
import { PlaneTransform } from '../../geometry/distance-transform.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import { areaOfRing, type Ring } from '../../geometry/ring.ts';
import { interpolated } from '../segmentation/scalar-volume.ts';
import { type CrossSection, circleOf, measureRing, type Sections, widened } from './outline.ts';
import { samplePlane, type VesselValues } from './plane-samples.ts';
import { pointOn, type Station } from './stations.ts';

/** Samples along each side of a section's picture. Odd, so that one lies on the line. */
const SIDE = 49;
const MIDDLE = (SIDE * SIDE - 1) / 2;
/** In radii: how far a picture reaches, and how far if the lumen runs off that one, as a flattened one does. */
const REACHES = [2, 4, 8];
/** A section's area is raised by at most this many times the usual gain. More is a neighbour's brightness. */
const MOST_GAIN = 2;

/** The values inside a vessel and round it. */
export interface Contrast {
  lumen: number;
  background: number;
}

/** How far a scanner's blur spreads an edge. */
function blurReach({ frame: { voxelSize } }: VesselValues): number {
  return Math.max(2 * Math.max(...voxelSize), 4 * Math.min(...voxelSize));
}

/** The lumen's value is read where the vessel is wide, since blur dims a narrow one. */
export function contrastAlong(field: VesselValues, stations: Station[]): Contrast {
  const valueAt = (station: Station, reach: number, angle: number): number =>
    interpolated(
      field,
      ...worldToGrid(field.frame, pointOn(station, reach * Math.cos(angle), reach * Math.sin(angle))),
    );
  const round = (some: Station[], reach: (radius: number) => number): number =>
    median(
      some
        .flatMap((station) => [0, 1, 2, 3, 4, 5].map((angle) => valueAt(station, reach(station.radius), angle)))
        .filter(Number.isFinite),
    );
  const wide = quantile(
    stations.map(({ radius }) => radius),
    0.5,
  );
  return {
    lumen: round(
      stations.filter(({ radius }) => radius >= wide),
      (radius) => 0.2 * radius,
    ),
    background: round(stations, (radius) => radius + blurReach(field)),
  };
}

/** Marks with 0 the samples over one half that are joined to the middle, and the rest with Infinity. */
function floodFromMiddle(picture: Float32Array, marks: Float32Array): { isOpen: boolean } {
  marks.fill(Infinity)[MIDDLE] = 0;
  let isOpen = false;
  const waiting = [MIDDLE];
  for (let at = waiting.pop(); at !== undefined; at = waiting.pop()) {
    if (at < SIDE || at >= SIDE * (SIDE - 1) || at % SIDE === 0 || at % SIDE === SIDE - 1) {
      isOpen = true;
      continue;
    }
    for (const next of [at - 1, at + 1, at - SIDE, at + SIDE]) {
      if (marks[next] === 0 || !(picture[next] >= 0.5)) continue;
      marks[next] = 0;
      waiting.push(next);
    }
  }
  return { isOpen };
}

/**
 * The lumen's outline at half the contrast, in the plane across each station. Blur draws that outline inwards, most where
 * the lumen is narrow, but leaves the sum of the values as it was: so each area is set by that sum, as in densitometry.
 * The cost is a few thousand samples for each station.
 */
export async function sectionsInGrid(
  job: Job,
  field: VesselValues,
  stations: Station[],
  { lumen, background }: Contrast,
): Promise<Sections> {
  const [picture, gaps] = [new Float32Array(SIDE * SIDE), new Float32Array(SIDE * SIDE)];
  const transform = new PlaneTransform([SIDE, SIDE, 1], [1, 1, 1]);
  const tracer = contours().size([SIDE, SIDE]);
  const band = blurReach(field);
  const measured: { outline: CrossSection; sum: number; summed: number; beyond: number }[] = [];
  for (const [index, station] of stations.entries()) {
    await job.advance('Measuring sections', index / stations.length);
    let pitch = 0;
    for (const reach of REACHES) {
      pitch = (2 * (reach * station.radius + 1.5 * band)) / (SIDE - 1);
      samplePlane(field, station, SIDE, pitch, picture);
      for (const [at, value] of picture.entries()) picture[at] = (value - background) / (lumen - background) || 0;
      if (!floodFromMiddle(picture, gaps).isOpen) break;
    }
    transform.apply(gaps);
    // Whatever else is bright in the picture is another vessel.
    const own = Array.from(picture, (value, at) => (gaps[at] > 0 && value >= 0.5 ? 0 : value));
    const reach = (band / pitch) ** 2;
    const within = own.filter((_, at) => gaps[at] <= reach);
    const beyond = median(own.filter((_, at) => gaps[at] > reach && gaps[at] <= 2 * reach));
    const rings = tracer
      .contour(own, 0.5)
      .coordinates.map(([ring]): Ring => ring.map(([x, y]) => [pitch * x, pitch * y]));
    const [ring] = rings.sort((a, b) => areaOfRing(b) - areaOfRing(a));
    const outline = ring ? measureRing(ring) : circleOf(0);
    measured.push({
      outline,
      sum: within.reduce((sum, value) => sum + value * pitch ** 2, 0),
      summed: within.length * pitch ** 2,
      beyond,
    });
  }
  // The sums are far more sensitive to the background than the outlines, so it is measured again, just beyond them.
  const rest = median(measured.map(({ beyond }) => beyond));
  const found = measured.map(({ outline, sum, summed }) => ({
    outline,
    gain: (sum - rest * summed) / (1 - rest) - outline.area,
  }));
  const usual = Math.max(0, median(found.map(({ gain }) => gain)));
  // Blur takes π times its variance from the area within any outline.
  return {
    sections: found.map(({ outline, gain }) => widened(outline, Math.max(0, Math.min(MOST_GAIN * usual, gain)))),
    blurVariance: usual / Math.PI,
  };
}
