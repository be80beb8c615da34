import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { withCoordinates } from '../build-mesh.ts';
import { type CloudData, withoutSurfels } from '../cloud/cloud.ts';
import { withMovedChunks } from '../cloud/cloud-writer.ts';
import { readExactPoints } from '../cloud/exact-points.ts';
import { layoutOfColumns } from '../cloud/from-columns.ts';
import { withGrid } from '../cloud/retype.ts';
import { movedScans } from '../cloud/scans.ts';
import type { CurveData } from '../curves.ts';
import { loadCoordinates, type MeshData } from '../mesh.ts';
import { vectorAt } from '../vector.ts';
import { moveAttributes } from './move-attributes.ts';
import { moveCurves } from './moves.ts';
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

export function warpCurves(job: Job, curves: CurveData, { local, map }: Warp): Promise<CurveData> {
  return moveCurves(job, curves, local, map);
}

export async function warpMesh(job: Job, data: MeshData, warp: Warp): Promise<MeshData> {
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
export async function warpCloud(job: Job, cloud: CloudData, { map, local, grid }: Warp): Promise<CloudData> {
  await job.store.needRoom(52 * cloud.pointCount);
  const moved = await withMovedChunks(job, cloud, layoutOfColumns([]), async (chunk) => {
    const points = map(await readExactPoints(job.store, cloud, chunk));
    for (let at = 0; grid && at < points.length; at++) {
      const [step, offset] = [grid.scale[at % 3], grid.offset[at % 3]];
      points[at] = Math.round((points[at] - offset) / step) * step + offset;
    }
    return bytesOf(points);
  });
  const warped = {
    ...withoutSurfels(cloud),
    ...moved,
    attributes: await moveAttributes(job, cloud.attributes, local),
  };
  if (cloud.scans) warped.scans = movedScans(cloud.scans, local, (place) => vectorAt(map(Float64Array.from(place)), 0));
  return grid ? withGrid(job, warped, grid) : warped;
}

export function stretching(factor: number): Warp {
  return {
    map: (triples) => triples.map((value, at) => (at % 3 === 2 ? value * factor : value)),
    local: { rotation: rotationOfDegrees([0, 0, 0]), scale: 1, shift: [0, 0, 0] },
  };
}

/** A cloud's steps stay as they are, on a grid that is stretched with them. */
export async function stretchCloud(job: Job, cloud: CloudData, factor: number): Promise<CloudData> {
  const { type, scaling, sourceGrid } = cloud.coordinates;
  // Rounding brings a grid back to its round numbers when a stretch is undone.
  const stretched = ([x, y, z]: number[]): number[] => [x, y, rounded(z * factor)];
  const gridOf = ({ scale, offset }: Grid): Grid => ({ scale: stretched(scale), offset: stretched(offset) });
  const grid = type === 'int32' && scaling ? gridOf(scaling) : undefined;
  const result = await warpCloud(job, cloud, { ...stretching(factor), grid });
  return sourceGrid ? { ...result, coordinates: { ...result.coordinates, sourceGrid: gridOf(sourceGrid) } } : result;
}

function rounded(value: number): number {
  const short = Number(value.toPrecision(10));
  return Math.abs(short - value) <= 1e-14 * Math.abs(value) ? short : value;
}
