// Occlusion on a generated town in which each camera sees about 2% of the points, beside its baseline and Open3D.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Job } from '../../compute/core/job.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { putBlob } from '../../compute/core/store.ts';
import { grouped } from '../../compute/core/wording.ts';
import { transformed } from '../../compute/geometry/bounds.ts';
import type { CameraData } from '../../compute/geometry/camera.ts';
import { type CloudData, readChunkPositions } from '../../compute/geometry/cloud/cloud.ts';
import { add, dot, subtract } from '../../compute/geometry/vector.ts';
import { openBackend } from '../../compute/hosts/node/dawn.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { peakMemoryMb } from '../../compute/hosts/node/peak-memory.ts';
import { occlusion } from '../../compute/tools/occlusion/declaration.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { inChild } from './suite.ts';
import { markdownTable, seconds } from './table.ts';

const LOTS = 30;
/** The baseline and Open3D do the same work for every camera, so they are timed on about this many and scaled. */
const TIMED_CAMERAS = 10;
const NO_BOUND = 1e5;

export interface Survey {
  millions: number;
  columns: number;
  rows: number;
  backends: ('gpu' | 'cpu')[];
  hasPeers: boolean;
}

type Mode = 'surface' | 'nearest' | 'baseline';

function flightOf({ columns, rows }: Survey): CameraData {
  return flightOver({ lots: LOTS, columns, rows, width: 2000, height: 1500, share: 0.02 });
}

function someOf(flight: CameraData): CameraData {
  const step = Math.ceil(flight.cameras.length / TIMED_CAMERAS);
  return { ...flight, cameras: flight.cameras.filter((_, index) => index % step === 0) };
}

function openTown(folder: string): { job: Job; cloud: CloudData } {
  const cloud = JSON.parse(readFileSync(join(folder, 'town.json'), 'utf8'));
  return { job: new Job({ store: new FileStore(folder) }), cloud };
}

export async function generateSurvey(folder: string, millions: number): Promise<number> {
  mkdirSync(folder);
  const cloud = await buildTown(new Job({ store: new FileStore(folder) }), {
    points: Math.round(1e6 * millions),
    lots: LOTS,
  });
  writeFileSync(join(folder, 'town.json'), JSON.stringify(cloud));
  return peakMemoryMb();
}

/** With bounds that hold every camera, nothing is culled: the same kernels project every point into every camera. */
async function withoutBounds({ store }: Job, cloud: CloudData): Promise<CloudData> {
  const boxes = new Float32Array(cloud.blockBounds.bytes / 4).map((_, at) => (at % 6 < 3 ? -NO_BOUND : NO_BOUND));
  const chunks = cloud.chunks.map((chunk) => ({
    ...chunk,
    min: subtract(chunk.min, [NO_BOUND, NO_BOUND, NO_BOUND]),
    max: add(chunk.max, [NO_BOUND, NO_BOUND, NO_BOUND]),
  }));
  return { ...cloud, chunks, blockBounds: await putBlob(store, boxes) };
}

export async function measureSurvey(folder: string, survey: Survey, mode: Mode, backend: 'gpu' | 'cpu') {
  const { job, cloud } = openTown(folder);
  const gpu = await openBackend(backend);
  const flight = flightOf(survey);
  const parameters = { nearest: mode !== 'surface' };
  const inputs =
    mode === 'baseline'
      ? { cloud: await withoutBounds(job, cloud), cameras: someOf(flight) }
      : { cloud, cameras: flight };
  await runTool(
    job,
    occlusion,
    { cloud, cameras: { ...flight, cameras: flight.cameras.slice(0, 1) } },
    parameters,
    gpu,
  );
  const { report } = await runTool(job, occlusion, inputs, parameters, gpu);
  gpu?.close();
  return {
    adapter: report.adapter,
    milliseconds: (report.computeMs * flight.cameras.length) / inputs.cameras.cameras.length,
    peakMb: peakMemoryMb(),
    projectedShare: Number(report.facts.projected) / (cloud.pointCount * inputs.cameras.cameras.length),
  };
}

/** Undefined if it is not installed. */
async function timeOpen3d(folder: string, survey: Survey): Promise<number | undefined> {
  const { job, cloud } = openTown(folder);
  const [{ origin }] = cloud.chunks;
  const path = join(folder, 'points.f32');
  for (const chunk of cloud.chunks) {
    const positions = await readChunkPositions(job.store, cloud, chunk);
    appendFileSync(path, bytesOf(transformed(positions, 1, subtract(chunk.origin, origin))));
  }
  const flight = flightOf(survey);
  const [{ width, height, fx, fy, cx, cy }] = flight.lenses;
  const cameras = someOf(flight).cameras.map(({ centre, rotation }) => ({
    width,
    height,
    intrinsics: [
      [fx, 0, cx],
      [0, fy, cy],
      [0, 0, 1],
    ],
    extrinsics: [...rotation.map((axis) => [...axis, dot(axis, subtract(origin, centre))]), [0, 0, 0, 1]],
  }));
  const script = join('test', 'bench', 'peers', 'open3d_project.py');
  const { status, stdout } = spawnSync('/usr/bin/python3', [script, path, JSON.stringify(cameras)], {
    encoding: 'utf8',
  });
  return status === 0 ? Number(stdout) * flight.cameras.length : undefined;
}

/** A survey that follows a smaller one is also given as a multiple of that one's time. */
export async function surveyTable(scratch: string, surveys: Survey[]): Promise<string> {
  const rows: string[][] = [];
  const notes: string[] = [];
  const earlier = new Map<string, number>();
  let adapter: string | null | undefined;
  for (const survey of surveys) {
    const folder = join(scratch, `survey-${survey.millions}`);
    const size = `${survey.millions} million by ${grouped(survey.columns * survey.rows)}`;
    const importMb = inChild(generateSurvey, folder, survey.millions);
    const open3d = survey.hasPeers ? await timeOpen3d(folder, survey) : undefined;
    const peer = open3d ? `Open3D takes ${seconds(open3d)}` : 'Open3D is not installed, and is skipped';
    notes.push(`${size}: indexing peaks at ${importMb} MB${survey.hasPeers ? `; ${peer}` : ''}.`);
    for (const backend of survey.backends) {
      const baseline = survey.hasPeers ? inChild(measureSurvey, folder, survey, 'baseline', backend) : undefined;
      for (const mode of ['surface', 'nearest'] as const) {
        const run = inChild(measureSurvey, folder, survey, mode, backend);
        if (!run) continue;
        adapter ??= run.adapter;
        const title = `${mode === 'surface' ? 'Surface' : '`--nearest`'}, ${backend.toUpperCase()} path`;
        const ratio = (a: number | undefined, b: number | undefined): string => (a && b ? (a / b).toFixed(1) : '-');
        rows.push([
          size,
          title,
          seconds(run.milliseconds),
          grouped(run.peakMb),
          `${(100 * run.projectedShare).toFixed(1)}%`,
          ratio(baseline?.milliseconds, run.milliseconds),
          ratio(open3d, run.milliseconds),
          ratio(run.milliseconds, earlier.get(title)),
        ]);
        earlier.set(title, run.milliseconds);
      }
    }
    rmSync(folder, { recursive: true });
  }
  const heads = [
    'Points by cameras',
    'Occlusion',
    'Time',
    'Peak MB',
    'Projected',
    'Baseline / this',
    'Open3D / this',
    'This / smaller',
  ];
  return (
    `Adapter: ${adapter ?? 'none'}. Photos of 2000 x 1500, the default memory budget, one run after a warm-up. The baseline ` +
    `projects every point into every camera on the same path. It and Open3D are timed on ${TIMED_CAMERAS} cameras and scaled.` +
    `\n\n${markdownTable(heads, rows)}\n\n${notes.join(' ')}`
  );
}
