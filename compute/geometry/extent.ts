// How large a model is, for defaults. Its bounds will not do: they change as it turns, and one stray point widens them.
import type { Job } from '../core/job.ts';
import { type Bounds, boundsOfPoints, diagonalOf, emptyBounds, sizeOf, unionOf } from './bounds.ts';
import { type CloudData, readChunkPositions } from './cloud/cloud.ts';
import { areaVector, type Surface } from './distance/closest-point.ts';
import { medianPoint, RadialProfile } from './strays.ts';
import { Spans, tightAxes } from './tight-box.ts';
import { add, length, subtract, type Vec3 } from './vector.ts';

const SAMPLE_POINTS = 2048;
/** A sample that spans less than this much of the whole has missed some of its shape. */
const MISSED = 0.97;
const SAMPLE_CHUNKS = 32;
/** A model whose bounds' longest side is within this factor of its tight box's lies along the axes, near enough. */
const ALIGNED = 1.12;
/** But not if its bounds have over this many times that box's area: then it is plainly turned. */
const SNUG = 1.35;
/** With fewer points, one far from the rest is not told from a sparse shape. */
const LEAST_POINTS_FOR_STRAYS = 16;

/** Of a model's main body, which is all of it but for strays: a few points or specks far from the rest. */
export interface Extent {
  /** Along the axes, in absolute coordinates. They are the model's own bounds if there is no stray. */
  bounds: Bounds;
  /** Of the tightest box at any angle, longest first. */
  sides: Vec3;
  /** Of that box. Tolerances are fractions of it. */
  diagonal: number;
  /** What a default grid divides: that of `bounds` where the body lies along the axes, and otherwise `sides[0]`. */
  longestSide: number;
  /** Points of a cloud, or triangles of a mesh. Each lies farther from the body's middle than all of the body. */
  strays: number;
}

/** Right for a box along the axes, and a first guess for anything else. */
export function extentOfBounds(given: Bounds | null): Extent {
  const bounds: Bounds = given ?? { min: [0, 0, 0], max: [0, 0, 0] };
  return extentOf(bounds, sizeOf(bounds), 0);
}

export function extentOfMesh(mesh: Surface & { origin?: Vec3; bounds?: Bounds }): Extent {
  const { positions, origin = [0, 0, 0] } = mesh;
  if (mesh.indices.length === 0) return extentOfBounds(null);
  const indices = trianglesOfBody(mesh);
  const strayCorners = mesh.indices.length - indices.length;
  const isOfBody = new Uint8Array(positions.length / 3);
  for (let at = 0; at < indices.length; at++) isOfBody[indices[at]] = 1;
  const body = keptPoints(positions, isOfBody);
  // A sample can miss the few corners of a plain base under a dense scan, so the true extremes join it.
  const sample = sampleOf(body);
  const axes = tightAxes(sample);
  let spans = new Spans(axes).add(body);
  if (new Spans(axes).add(sample).sides.some((side, axis) => side < MISSED * spans.sides[axis]))
    spans = new Spans(tightAxes(Float64Array.from([...sample, ...spans.ends.flat()]))).add(body);
  const { min, max } = boundsOfPoints(body);
  const bounds = (strayCorners === 0 && mesh.bounds) || { min: add(min, origin), max: add(max, origin) };
  return extentOf(bounds, spans.sides, strayCorners / 3);
}

/** A mesh's indices without its strays. Only a part that no triangle joins to the body is one, so a cone's tip is not. */
export function trianglesOfBody(mesh: Surface): Uint32Array {
  const { positions, indices } = mesh;
  const shells = shellsOf(positions, medianPoint(sampleOf(positions, indices)));
  const [profile, normal] = [new RadialProfile(), new Float64Array(3)];
  for (let at = 0; at < indices.length; at += 3) {
    const a = shells[indices[at]];
    const b = shells[indices[at + 1]];
    const c = shells[indices[at + 2]];
    profile.add(Math.min(a, b, c), Math.max(a, b, c), areaVector(mesh, at / 3, normal));
  }
  const last = profile.lastShellOfBody();
  return shells.some((shell) => shell > last) ? indices.filter((vertex) => shells[vertex] <= last) : indices;
}

export async function extentOfCloud(job: Job, cloud: CloudData): Promise<Extent> {
  const { chunks, pointCount, bounds: whole } = cloud;
  if (!whole) return extentOfBounds(null);
  const origin = chunks.reduce((fullest, chunk) => (chunk.count > fullest.count ? chunk : fullest)).origin;
  async function* batches(step = 1): AsyncGenerator<Float64Array> {
    for (let index = 0; index < chunks.length; index += step) {
      await job.advance('Measuring', index / chunks.length);
      const shift = subtract(chunks[index].origin, origin);
      const points = new Float64Array(await readChunkPositions(job.store, cloud, chunks[index]));
      for (let at = 0; at < points.length; at++) points[at] += shift[at % 3];
      yield points;
    }
  }
  const step = Math.ceil(chunks.length / SAMPLE_CHUNKS);
  const sample: number[] = [];
  for await (const points of batches(step))
    sample.push(...sampleOf(points, undefined, Math.ceil((SAMPLE_POINTS * step * points.length) / 3 / pointCount)));
  const centre = medianPoint(sample);
  const profile = new RadialProfile();
  for await (const points of batches()) for (const shell of shellsOf(points, centre)) profile.add(shell, shell, 1);
  const last = profile.lastShellOfBody(pointCount >= LEAST_POINTS_FOR_STRAYS ? 1 : 0);
  const bodyOf = (points: Float64Array): Float64Array => {
    const flags = shellsOf(points, centre);
    for (let index = 0; index < flags.length; index++) flags[index] = +(flags[index] <= last);
    return keptPoints(points, flags);
  };
  const axes = tightAxes(bodyOf(Float64Array.from(sample)));
  const spans = new Spans(axes);
  let [box, strays] = [emptyBounds(), pointCount];
  for await (const points of batches()) {
    const body = bodyOf(points);
    spans.add(body);
    box = unionOf([box, boundsOfPoints(body)]);
    strays -= body.length / 3;
  }
  const bounds = strays === 0 ? whole : { min: add(box.min, origin), max: add(box.max, origin) };
  return extentOf(bounds, spans.sides, strays);
}

function extentOf(bounds: Bounds, tight: Vec3, strays: number): Extent {
  const longest = Math.max(...sizeOf(bounds));
  // Rounding in the search must not make a box along the axes differ from its own bounds.
  const isSame = Math.abs(diagonalOf(bounds) - length(tight)) <= 1e-6 * length(tight);
  const sides = (isSame ? sizeOf(bounds) : tight).sort((a, b) => b - a);
  const areaOf = ([x, y, z]: Vec3): number => x * y + y * z + z * x;
  const isSnug = areaOf(sizeOf(bounds)) <= SNUG * areaOf(sides);
  const isAligned = isSnug && longest <= ALIGNED * sides[0] && sides[0] <= ALIGNED * longest;
  return { bounds, sides, diagonal: length(sides), longestSide: isAligned ? longest : sides[0], strays };
}

function shellsOf(points: Float32Array | Float64Array, [x, y, z]: Vec3): Uint16Array {
  const shells = new Uint16Array(points.length / 3);
  for (let index = 0, at = 0; index < shells.length; index++, at += 3)
    shells[index] = RadialProfile.shellOf(
      (points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2,
    );
  return shells;
}

function keptPoints<Points extends Float32Array | Float64Array>(
  points: Points,
  flags: Uint8Array | Uint16Array,
): Points {
  if (!flags.includes(0)) return points;
  const kept = points.slice();
  let end = 0;
  for (let at = 0; at < points.length; at++) if (flags[(at / 3) | 0]) kept[end++] = points[at];
  return kept.subarray(0, end) as Points;
}

/** Points from all through a list, or from those that `indices` names. */
function sampleOf(points: ArrayLike<number>, indices?: Uint32Array, most = SAMPLE_POINTS): Float64Array {
  const total = indices?.length ?? points.length / 3;
  const sample = new Float64Array(3 * Math.min(total, most));
  for (let at = 0; at < sample.length; at++) {
    const place = Math.floor((Math.floor(at / 3) * 3 * total) / sample.length);
    sample[at] = points[3 * (indices?.[place] ?? place) + (at % 3)];
  }
  return sample;
}
