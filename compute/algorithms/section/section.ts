import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { coordinate } from '../../core/wording.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { type CurveData, graphOfPoints, nodeAttribute, STATION, storeCurves } from '../../geometry/curves.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { RasterData } from '../../geometry/raster/raster.ts';
import type { Ring } from '../../geometry/ring.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { measureSpacing } from '../spatial/point-spacing.ts';
import { type Leg, pointOfCourse } from './course.ts';
import { cutRaster, outlinesOfMesh, pointsNearLegs } from './cut-layers.ts';
import { areaOfFaces, facesOfSection, type SectionOutline } from './outlines.ts';
import { plotSection } from './plot-section.ts';
import { tracePoints } from './trace-points.ts';

/** In spacings: how thick a cloud's slab is, and the least step of the lines through it. */
const [THICKNESS, STEP] = [3, 1.5];
/** A corner is dropped if it is off the line through its neighbours by less than this fraction of their distance. */
const STRAIGHT = 1e-9;

/**
 * The lines in which a course cuts a mesh or a raster's heights exactly, or that are traced through a slab of a cloud.
 * Time is linear in a mesh, and in the chunks or tiles that the course meets.
 */
export async function takeSection(
  { job, up }: ComputeContext,
  data: MeshData | CloudData | RasterData,
  bounds: Bounds,
  legs: Leg[],
  givenThickness?: number,
): Promise<Computed<CurveData>> {
  const slab = data.kind === 'cloud' ? await traceCloud(job, data, legs, givenThickness) : undefined;
  const found =
    data.kind === 'mesh'
      ? await outlinesOfMesh(job, data, legs)
      : data.kind === 'raster'
        ? await cutRaster(job, data, legs)
        : slab?.outlines;
  if (!found?.length) {
    const [from, to] = [bounds.min, bounds.max].map((corner) => corner.map(coordinate).join(','));
    throw new InputError(
      slab?.points.length
        ? `too few points lie in the section to make a line; give a larger ${mention('thickness')}`
        : `the section misses the ${data.kind}, which lies from ${from} to ${to}`,
    );
  }
  const outlines = found.map((outline) => tidied(outline, legs)).sort((a, b) => a.points[0][0] - b.points[0][0]);
  // Distances run from the start of a drawn line, or else from where the plane first meets the data.
  const start = legs[0].span[0] === 0 ? 0 : leastU(outlines);
  return {
    data: await storeOutlines(job, outlines, legs, start),
    report: {
      area: areaOfFaces(facesOfSection(outlines)),
      length: outlines.reduce((sum, outline) => sum + lengthOf(outline), 0),
      loops: outlines.filter(({ isClosed }) => isClosed).length,
      openLines: outlines.filter(({ isClosed }) => !isClosed).length,
      ...(slab && { points: slab.points.length / 3, thickness: slab.thickness }),
    },
    plots: [plotSection(outlines, slab?.points, legs, start, up)],
  };
}

async function traceCloud(
  job: Job,
  cloud: CloudData,
  legs: Leg[],
  given: number | undefined,
): Promise<{ outlines: SectionOutline[]; points: Float64Array; thickness: number }> {
  const spacing = await measureSpacing(job.store, cloud);
  if (!(spacing > 0)) throw new InputError('the cloud has no two points apart, so it has no section');
  const thickness = given ?? THICKNESS * spacing;
  const points = await pointsNearLegs(job, cloud, legs, thickness);
  // A thin slab has fewer points along its line.
  return {
    outlines: tracePoints(points, spacing * Math.max(STEP, (THICKNESS * spacing) / thickness)),
    points,
    thickness,
  };
}

function leastU(outlines: SectionOutline[]): number {
  return outlines.flatMap(({ points }) => points).reduce((least, [u]) => Math.min(least, u), Infinity);
}

function lengthOf({ points, isClosed }: SectionOutline): number {
  return points.reduce((sum, [u, v], at) => {
    const next = points[at + 1] ?? (isClosed ? points[0] : [u, v]);
    return sum + Math.hypot(next[0] - u, next[1] - v);
  }, 0);
}

/** From left to right, without the corners that a flat face's diagonals leave, but with those where the course bends. */
function tidied({ points, isClosed }: SectionOutline, legs: Leg[]): SectionOutline {
  const kept: Ring = [];
  for (const [at, point] of points.entries()) {
    const before = kept.at(-1) ?? (isClosed ? points.at(-1) : undefined);
    const after = points[at + 1] ?? (isClosed ? kept[0] : undefined);
    if (!before || !after || !isBetween(before, point, after) || legs.some(({ span }) => span[1] === point[0]))
      kept.push(point);
  }
  if (kept.length < (isClosed ? 3 : 2)) return { points, isClosed };
  return { points: !isClosed && kept[0][0] > kept[kept.length - 1][0] ? kept.reverse() : kept, isClosed };
}

function isBetween([u0, v0]: Ring[number], [u, v]: Ring[number], [u1, v1]: Ring[number]): boolean {
  const [du, dv] = [u1 - u0, v1 - v0];
  const [along, squared] = [(u - u0) * du + (v - v0) * dv, du * du + dv * dv];
  return along >= 0 && along <= squared && Math.abs((u - u0) * dv - (v - v0) * du) <= STRAIGHT * squared;
}

async function storeOutlines(
  { store }: Job,
  outlines: SectionOutline[],
  legs: Leg[],
  start: number,
): Promise<CurveData> {
  const nodes = outlines.flatMap(({ points }) => points);
  const edges: number[] = [];
  let first = 0;
  for (const { points, isClosed } of outlines) {
    for (let at = 1; at < points.length; at++) edges.push(first + at - 1, first + at);
    if (isClosed) edges.push(first + points.length - 1, first);
    first += points.length;
  }
  const positions = Float64Array.from(nodes.flatMap((node) => pointOfCourse(legs, node)));
  const curves = await storeCurves(
    store,
    graphOfPoints(positions, Uint32Array.from(edges), new Float32Array(nodes.length)),
  );
  return {
    ...curves,
    attributes: [
      await nodeAttribute(
        store,
        STATION,
        Float32Array.from(nodes, ([u]) => u - start),
      ),
    ],
  };
}
