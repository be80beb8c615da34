// The outlines in which a course cuts each kind of data.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { getBlob } from '../../core/store.ts';
import { TripleList } from '../../core/triple-list.ts';
import { grouped } from '../../core/wording.ts';
import { scaledRange } from '../../geometry/attribute.ts';
import { boundsOfPoints, boxCorners, diagonalOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { loadCoordinates, type MeshData } from '../../geometry/mesh.ts';
import { heightBandOf, pointOfCell, type RasterData, TILE_SIDE, windowOfTile } from '../../geometry/raster/raster.ts';
import { readValues } from '../../geometry/raster/read-cells.ts';
import { dot, scale, subtract } from '../../geometry/vector.ts';
import { alongLeg, type Leg, meets } from './course.ts';
import { cutTriangles, type Segment } from './cut-triangles.ts';
import { joinSegments } from './join-segments.ts';
import type { SectionOutline } from './outlines.ts';

/** Loose ends are joined across this fraction of a mesh's size. */
const CRACK = 2e-5;
const MOST_SLAB_POINTS = 4_000_000;

export async function outlinesOfMesh(job: Job, mesh: MeshData, legs: Leg[]): Promise<SectionOutline[]> {
  const shape = {
    positions: await loadCoordinates(job.store, mesh),
    indices: await getBlob(job.store, mesh.indices, Uint32Array),
  };
  const cuts: Segment[][] = [];
  for (const leg of legs) {
    await job.advance('Cutting', cuts.length / legs.length);
    let segments = cutTriangles(shape, leg);
    // A plane that lies in the lowest face has nothing below it, so it is turned over.
    if (segments.length === 0)
      segments = cutTriangles(shape, { ...leg, up: scale(leg.up, -1) }).map(
        (ends) => ends.map(([u, v]) => [u, -v]) as Segment,
      );
    cuts.push(alongLeg(leg, segments));
  }
  return joinSegments(cuts.flat(), CRACK * diagonalOf(mesh.bounds));
}

/** The surface is the triangles between the middles of cells that have data. Only the tiles that are cut are read. */
export async function cutRaster(job: Job, raster: RasterData, legs: Leg[]): Promise<SectionOutline[]> {
  const band = heightBandOf(raster);
  if (!band) throw new InputError('the raster has no heights; take the section of a surface or terrain model');
  const [low, high] = scaledRange(band);
  const side = TILE_SIDE + 1;
  const cuts: Segment[][] = [];
  for (const [slot, tile] of raster.tiles.entries()) {
    const window = { ...windowOfTile(raster, tile), width: side, height: side };
    const { left, top } = window;
    const corners = boxCorners([left, top, low], [left + side, top + side, high]);
    const box = boundsOfPoints(corners.flatMap((corner) => pointOfCell(raster, ...corner)));
    const met = legs.filter((leg) => meets(leg, box, 0));
    if (met.length === 0) continue;
    await job.advance('Cutting', slot / raster.tiles.length);
    const heights = await readValues(job.store, raster, band, window);
    const positions = new Float64Array(3 * heights.length);
    const triangles = new TripleList(Uint32Array);
    for (let at = 0; at < heights.length; at++) {
      const [column, row] = [at % side, Math.floor(at / side)];
      positions.set(pointOfCell(raster, left + column + 0.5, top + row + 0.5, heights[at]), 3 * at);
      if (column === 0 || row === 0 || Number.isNaN(heights[at] + heights[at - side - 1])) continue;
      if (!Number.isNaN(heights[at - 1])) triangles.push(at - side - 1, at - 1, at);
      if (!Number.isNaN(heights[at - side])) triangles.push(at - side - 1, at, at - side);
    }
    const indices = triangles.toArray();
    for (const leg of met) cuts.push(alongLeg(leg, cutTriangles({ positions, indices }, leg)));
  }
  return joinSegments(cuts.flat(), 1e-3 * raster.cellSize[0]);
}

/** The points within half of `thickness` of the course, as u, v, 0 triples. Only the chunks that it meets are read. */
export async function pointsNearLegs(
  job: Job,
  cloud: CloudData,
  legs: Leg[],
  thickness: number,
): Promise<Float64Array> {
  const slab = new TripleList(Float64Array);
  for (const chunk of cloud.chunks) {
    const met = legs.filter((leg) => meets(leg, chunk, thickness / 2));
    if (met.length === 0) continue;
    await job.advance('Cutting', chunk.first / cloud.pointCount);
    const points = await readExactPoints(job.store, cloud, chunk);
    for (const { centre, normal, across, up, offset, span } of met) {
      const level = dot(centre, normal);
      for (let at = 0; at < points.length; at += 3) {
        const height = points[at] * normal[0] + points[at + 1] * normal[1] + points[at + 2] * normal[2] - level;
        if (Math.abs(height) > thickness / 2) continue;
        const place = subtract([points[at], points[at + 1], points[at + 2]], centre);
        const u = offset + dot(place, across);
        if (u >= span[0] && u <= span[1]) slab.push(u, dot(place, up), 0);
      }
    }
    if (slab.count > MOST_SLAB_POINTS)
      throw new InputError(
        `the section holds over ${grouped(MOST_SLAB_POINTS)} points; give a smaller ${mention('thickness')}`,
      );
  }
  return slab.toArray();
}
