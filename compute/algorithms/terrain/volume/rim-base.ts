import { InputError } from '../../../core/errors.ts';
import { mention } from '../../../core/mentions.ts';
import { median } from '../../../core/quantile.ts';
import type { StoreReader } from '../../../core/store.ts';
import { type Pair, pointOfCell, type RasterData } from '../../../geometry/raster/raster.ts';
import { heightsAt, interpolate } from '../../../geometry/raster/read-cells.ts';
import { boxOfRing, type Ring, sidesOf } from '../../../geometry/ring.ts';
import { HeightPlane } from '../height-plane.ts';

const STATIONS = 400;
/** The rim's height is a median over this many stations each way, which passes under a bush or a machine. */
const MEDIAN_REACH = 12;
/** The base is computed on a lattice with this many steps across the ring, and is linear between them. */
const STEPS = 96;

/** A base's height at a column and a row. */
export type BaseHeight = (column: number, row: number) => number;

/**
 * A base that spans a ring, in columns and rows, like a membrane fixed to the surface all along it: the plane of the rim,
 * and what the rim departs from that, spread by mean value coordinates (Floater, 2003). It is exact on any plane.
 */
export async function rimBase(store: StoreReader, surface: RasterData, ring: Ring): Promise<BaseHeight> {
  const [[left, top], [right, bottom]] = boxOfRing(ring);
  const stations = stationsAlong(ring);
  const heights = await heightsAt(
    store,
    surface,
    stations.flatMap(([column, row]) => pointOfCell(surface, column, row, 0)),
  );
  const rim = stations.flatMap(([column, row], at) =>
    Number.isNaN(heights[at]) ? [] : { x: column - left, y: row - top, z: heights[at] },
  );
  if (2 * rim.length < stations.length)
    throw new InputError(
      `most of the outline's rim has no data under it, so no base can span it; draw it on the survey, or give ${mention('level')} or ${mention('base')}`,
    );
  const plane = new HeightPlane();
  for (const { x, y, z } of rim) plane.add(x, y, z);
  plane.fit(1e-9);
  const departures = rim.map(({ x, y, z }) => z - plane.heightAt(x, y));
  const smoothed = Float64Array.from(rim, (_, at) =>
    median(
      Array.from(
        { length: 2 * MEDIAN_REACH + 1 },
        (_, step) => departures[(at + step - MEDIAN_REACH + rim.length) % rim.length],
      ),
    ),
  );
  const [xs, ys] = [Float64Array.from(rim, ({ x }) => x), Float64Array.from(rim, ({ y }) => y)];
  const [stepX, stepY] = [(right - left) / STEPS, (bottom - top) / STEPS];
  const lattice = new Float64Array(STEPS * STEPS).map((_, at) =>
    meanValue(xs, ys, smoothed, ((at % STEPS) + 0.5) * stepX, (Math.floor(at / STEPS) + 0.5) * stepY),
  );
  const within = (steps: number): number => Math.max(0.5, Math.min(STEPS - 0.5001, steps));
  return (column, row) =>
    plane.heightAt(column - left, row - top) +
    interpolate(lattice, STEPS, within((column - left) / stepX), within((row - top) / stepY));
}

/** At even steps. */
function stationsAlong(ring: Ring): Pair[] {
  const sides = sidesOf(ring).map(([a, b]) => ({ a, b, length: Math.hypot(b[0] - a[0], b[1] - a[1]) }));
  const step = sides.reduce((sum, { length }) => sum + length, 0) / STATIONS;
  const stations: Pair[] = [];
  let along = step / 2;
  for (const { a, b, length } of sides) {
    for (; along < length; along += step)
      stations.push([a[0] + ((b[0] - a[0]) * along) / length, a[1] + ((b[1] - a[1]) * along) / length]);
    along -= length;
  }
  return stations;
}

/** Each stretch of the rim weighs by the angle that it spans over its distance. Unsigned angles keep a concave rim's result in range. */
function meanValue(xs: Float64Array, ys: Float64Array, values: Float64Array, x: number, y: number): number {
  let sum = 0;
  let total = 0;
  for (let at = 0, before = xs.length - 1; at < xs.length; before = at++) {
    const ax = xs[before] - x;
    const ay = ys[before] - y;
    const bx = xs[at] - x;
    const by = ys[at] - y;
    const a = Math.sqrt(ax * ax + ay * ay) + 1e-12;
    const b = Math.sqrt(bx * bx + by * by) + 1e-12;
    const halfTangent = (Math.abs(ax * by - ay * bx) + 1e-12) / (a * b + ax * bx + ay * by + 1e-24);
    sum += halfTangent * (values[before] / a + values[at] / b);
    total += halfTangent * (1 / a + 1 / b);
  }
  return sum / total;
}
