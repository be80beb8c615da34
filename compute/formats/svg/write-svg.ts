// A drawing to scale: of flat curves in their own plane, of a section along a bent line unrolled, and of any
// others from above.
import { UP_VECTORS } from '../../display/framing.ts';
import { boundsOfPoints, diagonalOf, sizeOf } from '../../geometry/bounds.ts';
import { type CurveData, holdsContours } from '../../geometry/curves.ts';
import { MICROMETRES, type Units } from '../../geometry/frame.ts';
import { axesFacing } from '../../geometry/raster/view-axes.ts';
import { add, cross, dot, length, normalize, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import { writeLines } from '../curves/curve-text.ts';
import { loadPolylines, type Polyline } from '../curves/polylines.ts';
import type { Writer } from '../format.ts';

/** In millimetres on paper. */
const PAPER = { mostSide: 400, mostTrueSide: 3000, margin: 10, minor: 0.18, major: 0.4, text: 2.5, leastLabelled: 30 };
/** Curves are flat if no point is farther from their plane than this fraction of their size. */
const FLATNESS = 1e-4;

/** The normal of the plane that all the points lie in, on the side of its greatest component. */
function normalOf(points: Vec3[], size: number): Vec3 | undefined {
  const offsets = points.map((point) => subtract(point, points[0]));
  const longest = (vectors: Vec3[]): Vec3 => vectors.reduce((a, b) => (dot(b, b) > dot(a, a) ? b : a), [0, 0, 0]);
  const chord = longest(offsets);
  const widest = longest(offsets.map((offset) => cross(chord, offset)));
  if (length(widest) <= FLATNESS * size * size) return undefined;
  const normal = normalize(widest);
  if (offsets.some((offset) => Math.abs(dot(offset, normal)) > FLATNESS * size)) return undefined;
  return scale(normal, Math.sign(normal.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a))));
}

/** A section that is bent, or too straight to have a plane, as its heights over its stations. */
function unrolled(polylines: Polyline[], upwards: Vec3): Polyline[] {
  const nodes = polylines.flatMap(({ points, stations = [] }) =>
    stations.map((station, at) => ({ station, point: points[at] })),
  );
  if (nodes.length === 0) return polylines;
  nodes.sort((a, b) => a.station - b.station);
  const [first, last] = [nodes[0], nodes[nodes.length - 1]];
  const isBent =
    length(cross(subtract(last.point, first.point), upwards)) < (1 - FLATNESS) * (last.station - first.station);
  const points = nodes.map(({ point }) => point);
  if (!isBent && normalOf(points, diagonalOf(boundsOfPoints(points.flat())))) return polylines;
  return polylines.map(({ stations = [], ...line }) => ({
    ...line,
    points: line.points.map((point, at) => add([stations[at], 0, 0], scale(upwards, dot(point, upwards)))),
  }));
}

/** Millimetres on paper for one unit. Parts keep their true size, and a site gets a round scale such as 1:500. */
function paperScale(side: number, units: Units): { factor: number; caption?: string } {
  if (units === 'unknown') return { factor: side > 0 ? PAPER.mostSide / side : 1 };
  const millimetres = MICROMETRES[units] / 1000;
  if (side * millimetres <= PAPER.mostTrueSide) return { factor: millimetres };
  const least = (side * millimetres) / PAPER.mostSide;
  const power = 10 ** Math.floor(Math.log10(least));
  const ratio = power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
  return { factor: millimetres / ratio, caption: `1:${ratio}` };
}

const short = (value: number): number => Number(value.toFixed(4));

/** A contour's level, written along it at its middle. */
function labelOf({ points: [[, , level]] }: Polyline, drawn: number[][]): string[] {
  const middle = drawn.length >> 1;
  const [[x, y], [fromX, fromY]] = [drawn[middle], drawn[Math.max(0, middle - 2)]];
  if (diagonalOf(boundsOfPoints(drawn.flatMap((point) => [...point, 0]))) < PAPER.leastLabelled) return [];
  const angle = short((Math.atan((y - fromY) / (x - fromX)) * 180) / Math.PI || 0);
  return [`<text transform="translate(${x} ${y}) rotate(${angle})" dy="0.35em">${level}</text>`];
}

export const writeSvg: Writer<CurveData> = async (job, data, { sink, units = 'unknown', up = 'z' }) => {
  const polylines = unrolled([...(await loadPolylines(job.store, data, { up }))], UP_VECTORS[up]);
  const all = polylines.flatMap(({ points }) => points);
  const isContours = holdsContours(data);
  const upwards = UP_VECTORS[isContours ? 'z' : up];
  const [right, top] = axesFacing((!isContours && normalOf(all, diagonalOf(data.bounds))) || upwards, upwards);
  const box = boundsOfPoints(
    all.length > 0 ? all.flatMap((point) => [dot(point, right), -dot(point, top), 0]) : [0, 0, 0],
  );
  const { factor, caption } = paperScale(Math.max(...sizeOf(box)), units);
  const [width, height] = sizeOf(box).map((side) => short(side * factor + 2 * PAPER.margin));
  const onPaper = (point: Vec3): number[] =>
    [dot(point, right), -dot(point, top)].map((value, axis) => short((value - box.min[axis]) * factor + PAPER.margin));
  const [minor, major, labels]: string[][] = [[], [], []];
  for (const polyline of polylines) {
    const drawn = polyline.points.map(onPaper);
    const level = isContours ? ` data-level="${polyline.points[0][2]}"` : '';
    (polyline.isMajor ? major : minor).push(`<path${level} d="M${drawn.join(' ')}${polyline.isClosed ? 'Z' : ''}"/>`);
    if (polyline.isMajor) labels.push(...labelOf(polyline, drawn));
  }
  const ink = isContours ? '#8a4b1c' : '#000';
  const strokes = (id: string, paths: string[], stroke: number): string[] =>
    paths.length > 0
      ? [
          `<g id="${id}" fill="none" stroke="${ink}" stroke-width="${stroke}" stroke-linejoin="round">`,
          ...paths,
          '</g>',
        ]
      : [];
  await writeLines(job, sink, [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}mm" height="${height}mm" viewBox="0 0 ${width} ${height}">`,
    ...strokes(isContours ? 'minor' : 'curves', minor, PAPER.minor),
    ...strokes('major', major, PAPER.major),
    `<g font-family="sans-serif" font-size="${PAPER.text}" text-anchor="middle" fill="${ink}" stroke="#fff" stroke-width="0.8" paint-order="stroke">`,
    ...labels,
    ...(caption ? [`<text x="${width / 2}" y="${short(height - PAPER.text)}">${caption}, ${units}</text>`] : []),
    '</g>',
    '</svg>',
  ]);
};
