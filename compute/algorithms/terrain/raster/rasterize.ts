import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { UP_VECTORS } from '../../../display/framing.ts';
import { type Attribute, COLOR, columnValues, readColumn } from '../../../geometry/attribute.ts';
import { buildCloud } from '../../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../../geometry/cloud/from-columns.ts';
import { holdsClasses } from '../../../geometry/cloud/point-fields.ts';
import type { UpAxis } from '../../../geometry/frame.ts';
import type { Axes } from '../../../geometry/grid-frame.ts';
import type { MeshData } from '../../../geometry/mesh.ts';
import { removeRaster } from '../../../geometry/raster/overviews.ts';
import { pointOfCell, type RasterData, TILE_SIDE, windowOfTile } from '../../../geometry/raster/raster.ts';
import { readValues } from '../../../geometry/raster/read-cells.ts';
import { axesFacing } from '../../../geometry/raster/view-axes.ts';
import type { Records } from '../../../geometry/records.ts';
import type { ComputeContext } from '../../context.ts';
import { fillGaps } from '../fill/fill-gaps.ts';
import { GROUND_CLASS } from '../ground/classes.ts';
import { classifyGround } from '../ground/classify-ground.ts';
import { measureGrain } from './cloud-grain.ts';
import { type CloudRasterOptions, rasterizeCloud } from './cloud-raster.ts';
import { rasterizeMesh } from './mesh-raster.ts';
import type { GridRequest } from './plan-grid.ts';

/** In metres, for filling the terrain under roofs and trees. */
const [STIFFNESS, FRINGE] = [12, 0.8];
/** A file with less ground than this has not been classified: it only has a few stray classes. */
const LEAST_GROUND = 0.002;

const STEEPEST_GROUND = 3;

export type Survey = CloudData | MeshData;

export function axesFromAbove(up: UpAxis): Axes {
  return axesFacing(UP_VECTORS[up], UP_VECTORS[up]);
}

/** What is seen along the third axis, with the colours or the attribute that it has there. */
export async function rasterizeSurface(
  context: ComputeContext,
  survey: Survey,
  layout: GridRequest & Pick<CloudRasterOptions, 'averagesSteps'>,
  shown?: Attribute | typeof COLOR,
): Promise<RasterData> {
  const { job, clock } = context;
  if (survey.kind === 'mesh') return clock.time('rasterize', () => rasterizeMesh(job, survey, layout, shown));
  const attribute = shown === COLOR ? survey.attributes.find(({ name }) => name === COLOR) : shown;
  const grain = await clock.time('spacing', () => measureGrain(context, survey, layout.axes));
  return clock.time('rasterize', () => rasterizeCloud(job, survey, grain, { ...layout, attribute }));
}

/** The bare earth from above, with its gaps filled. The ground is found first unless the cloud has a class for it. */
export async function rasterizeTerrain(
  context: ComputeContext,
  survey: Survey | RasterData,
  layout: GridRequest,
): Promise<RasterData> {
  const { job, clock } = context;
  if (survey.kind === 'mesh') {
    const top = await rasterizeSurface(context, survey, { axes: layout.axes });
    return rasterizeTerrain(context, top, layout);
  }
  if (survey.kind === 'raster') {
    const cloud = await buildCloud(job, layoutOfColumns([]), cellsAsPoints(job, survey));
    return rasterizeTerrain(context, cloud, { ...layout, cell: layout.cell ?? survey.cellSize[0] });
  }
  const grain = await clock.time('spacing', () => measureGrain(context, survey, layout.axes));
  const cloud = (await hasGround(job, survey)) ? survey : await withGround(context, survey);
  const bare = await clock.time('rasterize', () => rasterizeCloud(job, cloud, grain, { ...layout, isTerrain: true }));
  const filled = await clock.time('fill', () =>
    fillGaps(job, bare, { stiffness: STIFFNESS * grain.metre, fringe: FRINGE * grain.metre }),
  );
  await removeRaster(job, bare);
  return filled;
}

async function withGround(context: ComputeContext, cloud: CloudData): Promise<CloudData> {
  const { data, ground } = await classifyGround(context, cloud, {});
  if (ground === 0) throw new InputError('no ground was found');
  return data;
}

async function hasGround(job: Job, cloud: CloudData): Promise<boolean> {
  const classes = cloud.attributes.find(holdsClasses);
  if (!classes || classes.range[1] < GROUND_CLASS) return false;
  let ground = 0;
  for (const { first, count } of cloud.chunks) {
    await job.advance('Reading classes', first / cloud.pointCount);
    for (const value of columnValues(await readColumn(job.store, classes, first, count)))
      if (value === GROUND_CLASS) ground++;
    if (ground > LEAST_GROUND * cloud.pointCount) return true;
  }
  return false;
}

/** Without the cells on walls, which a surface joins to the ground so smoothly that their feet would pass for it. */
async function* cellsAsPoints(job: Job, raster: RasterData): AsyncGenerator<Records> {
  const [stepX, stepY] = raster.cellSize.map((size) => 2 * size * STEEPEST_GROUND);
  for (const tile of raster.tiles) {
    const { left, top, width } = windowOfTile(raster, tile, 1);
    const z = await readValues(job.store, raster, raster.attributes[0], { left, top, width, height: width });
    const points: number[] = [];
    for (let row = 1; row <= TILE_SIDE; row++) {
      for (let column = 1, at = row * width + 1; column <= TILE_SIDE; column++, at++) {
        const isWall = Math.abs(z[at + 1] - z[at - 1]) > stepX || Math.abs(z[at + width] - z[at - width]) > stepY;
        if (!isWall && !Number.isNaN(z[at]))
          points.push(...pointOfCell(raster, left + column + 0.5, top + row + 0.5, z[at]));
      }
    }
    yield* recordsOfColumns(Float64Array.from(points), []);
  }
}
