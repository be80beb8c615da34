// A generated town in which each camera sees about 2% of the points, and the paper's way to project it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../../compute/core/job.ts';
import { putBlob } from '../../compute/core/store.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import type { CloudData } from '../../compute/geometry/cloud/cloud.ts';
import { add, subtract } from '../../compute/geometry/vector.ts';
import type { Gpu } from '../../compute/gpu/device.ts';
import { occlusion } from '../../compute/tools/occlusion/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { jpegOf } from '../support/photos.ts';

const LOTS = 30;
const TIMED_CAMERAS = 10;
const NO_BOUND = 1e5;

/** Columns and rows of photos. */
export type Strips = [number, number];

export function townOf(job: Job, millions: number): Promise<CloudData> {
  return buildTown(job, { points: Math.round(1e6 * millions), lots: LOTS });
}

export function flightOf([columns, rows]: Strips): CameraData {
  return flightOver({ lots: LOTS, columns, rows, width: 2000, height: 1500, fraction: 0.02 });
}

/** The same picture for every camera, with enough grain to decode as slowly as a real one. */
export function writePhotos(folder: string, { cameras, lenses: [{ width, height }] }: CameraData): void {
  const grain = (u: number, v: number): number => 12 * Math.sin(u * u + 7 * v * v);
  const photo = jpegOf(width, height, (u, v) => [u / width, v / height, 0.5].map((c) => 20 + 200 * c + grain(u, v)));
  mkdirSync(folder);
  for (const { name } of cameras) writeFileSync(join(folder, name), photo);
}

export function someOf(flight: CameraData, count = TIMED_CAMERAS): CameraData {
  const step = Math.ceil(flight.cameras.length / count);
  return { ...flight, cameras: flight.cameras.filter((_, index) => index % step === 0) };
}

/**
 * The milliseconds that the kernels of `--nearest` take to project every point into every camera, scaled from a few.
 * Nothing is culled, since every bound is made to hold all the cameras.
 */
export async function unculledMs(
  job: Job,
  cloud: CloudData,
  flight: CameraData,
  gpu: Gpu | undefined,
): Promise<number> {
  const boxes = new Float32Array(cloud.blockBounds.bytes / 4).map((_, at) => (at % 6 < 3 ? -NO_BOUND : NO_BOUND));
  const chunks = cloud.chunks.map((chunk) => ({
    ...chunk,
    min: subtract(chunk.min, [NO_BOUND, NO_BOUND, NO_BOUND]),
    max: add(chunk.max, [NO_BOUND, NO_BOUND, NO_BOUND]),
  }));
  await runTool(job, occlusion, { cloud, cameras: someOf(flight, 1) }, { nearest: true }, gpu);
  const inputs = { cloud: { ...cloud, chunks, blockBounds: await putBlob(job.store, boxes) }, cameras: someOf(flight) };
  const { report } = await runTool(job, occlusion, inputs, { nearest: true }, gpu);
  return (report.computeMs * flight.cameras.length) / inputs.cameras.cameras.length;
}
