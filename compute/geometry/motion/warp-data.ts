// Moves data by a map that is not a similarity: from one coordinate system to another, or to other units of height.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { withCoordinates } from '../build-mesh.ts';
import type { CloudData } from '../cloud/cloud.ts';
import { CloudWriter } from '../cloud/cloud-writer.ts';
import { readExactPoints } from '../cloud/exact-points.ts';
import { layoutOfColumns } from '../cloud/from-columns.ts';
import { PartWriter } from '../cloud/part-writer.ts';
import { withGrid } from '../cloud/retype.ts';
import { movedScans } from '../cloud/scans.ts';
import { KIND_NAMES, type LayerData } from '../layer.ts';
import { loadCoordinates } from '../mesh.ts';
import { vectorAt } from '../vector.ts';
import { moveAttributes } from './move-attributes.ts';
import { moveCurves } from './move-data.ts';
import { rotationOfDegrees, type Similarity } from './similarity.ts';

export type Grid = NonNullable<CloudData['coordinates']['scaling']>;

export interface Warp {
  /** Moves x, y, z triples. */
  map(triples: Float64Array): Float64Array;
  /** What it does about the data's middle. Normals and lengths follow this. */
  local: Similarity;
  /** What a cloud's coordinates are rounded to. */
  grid?: Grid;
}

const RUN_NUMBERS = 3 * 2 ** 16;

export async function warpData(job: Job, data: LayerData, warp: Warp): Promise<LayerData> {
  if (data.kind === 'cloud') return warpCloud(job, data, warp);
  if (data.kind === 'curves') return moveCurves(job, data, warp.local, warp.map);
  if (data.kind !== 'mesh') throw new InputError(`${KIND_NAMES[data.kind]} cannot be stretched in height`);
  const points = Float64Array.from(await loadCoordinates(job.store, data));
  for (let at = 0; at < points.length; at += RUN_NUMBERS) {
    await job.advance('Moving vertices', at / points.length);
    points.set(warp.map(points.subarray(at, at + RUN_NUMBERS)), at);
  }
  return {
    ...(await withCoordinates(job.store, data, points)),
    attributes: await moveAttributes(job, data.attributes, warp.local),
  };
}

/** A smooth map keeps chunks compact, so nothing is sorted again. */
async function warpCloud(job: Job, cloud: CloudData, { map, local, grid }: Warp): Promise<CloudData> {
  await job.store.needRoom(52 * cloud.pointCount);
  const writer = await CloudWriter.create(job.store, layoutOfColumns([]));
  const whole = new PartWriter(job.store, writer.target, 0);
  for (const chunk of cloud.chunks) {
    await job.advance('Moving points', chunk.first / cloud.pointCount);
    const sourceIndices = new Uint32Array(chunk.count);
    await job.store.read(cloud.sourceIndices.blob, 4 * chunk.first, sourceIndices);
    const points = map(await readExactPoints(job.store, cloud, chunk));
    for (let at = 0; grid && at < points.length; at++) {
      const [step, offset] = [grid.scale[at % 3], grid.offset[at % 3]];
      points[at] = Math.round((points[at] - offset) / step) * step + offset;
    }
    await whole.addChunk({ bytes: bytesOf(points), count: chunk.count, sourceIndices });
  }
  await writer.add(whole.part);
  const warped = { ...cloud, ...writer.finish(), attributes: await moveAttributes(job, cloud.attributes, local) };
  if (cloud.scans) warped.scans = movedScans(cloud.scans, local, (place) => vectorAt(map(Float64Array.from(place)), 0));
  return grid ? withGrid(job, warped, grid) : warped;
}

/** Multiplies every z. A cloud's steps stay as they are, on a grid that is stretched with them. */
export async function stretchHeights(job: Job, data: LayerData, factor: number): Promise<LayerData> {
  const scaling = data.kind === 'cloud' && data.coordinates.type === 'int32' ? data.coordinates.scaling : undefined;
  // Rounding brings a grid back to its round numbers when a stretch is undone.
  const stretched = ([x, y, z]: number[]): number[] => [x, y, rounded(z * factor)];
  const result = await warpData(job, data, {
    map: (triples) => triples.map((value, at) => (at % 3 === 2 ? value * factor : value)),
    local: { rotation: rotationOfDegrees([0, 0, 0]), scale: 1, shift: [0, 0, 0] },
    grid: scaling && { scale: stretched(scaling.scale), offset: stretched(scaling.offset) },
  });
  const former = data.kind === 'cloud' && data.coordinates.sourceGrid;
  if (!former || result.kind !== 'cloud') return result;
  const sourceGrid = { scale: stretched(former.scale), offset: stretched(former.offset) };
  return { ...result, coordinates: { ...result.coordinates, sourceGrid } };
}

function rounded(value: number): number {
  const short = Number(value.toPrecision(10));
  return Math.abs(short - value) <= 1e-14 * Math.abs(value) ? short : value;
}
