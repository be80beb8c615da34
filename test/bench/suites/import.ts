import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { reportOf } from '../../../compute/geometry/layer.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { ImportCache } from '../../../compute/hosts/node/import-cache.ts';
import { openModel, previewModel } from '../../../compute/hosts/node/open-model.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { buildTown } from '../../../resources/samples/survey.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

const OPEN3D_READ = `
import sys, time, open3d
start = time.perf_counter()
open3d.io.read_point_cloud(sys.argv[1])
print(1000 * (time.perf_counter() - start))`;

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

/** Writes one town in each format, and gives the time of each export. */
function exportTown(points: number, paths: string[]): Promise<number[]> {
  return withJob(async (job) => {
    const town = await buildTown(job, { points, lots: 10 });
    const times: number[] = [];
    for (const path of paths) times.push((await timed(() => writeFile(job, town, path)))[1]);
    return times;
  });
}

function importCloud(path: string): Promise<{ milliseconds: number; memoryMb: number }> {
  return withJob(async (job) => {
    const [, milliseconds] = await timed(() => readModel(job, nodeFiles, path));
    return { milliseconds, memoryMb: peakMemoryMb() };
  });
}

function previewCloud(path: string, cacheFolder: string): Promise<[points: number, milliseconds: number]> {
  const options = { cache: new ImportCache(cacheFolder), bigBytes: 0 };
  return withJob((job) =>
    timed(async () => {
      const model = await previewModel(job, path, options);
      return model ? Number(reportOf(model.data).points) : 0;
    }),
  );
}

function openThroughCache(path: string, cacheFolder: string): Promise<number> {
  const options = { cache: new ImportCache(cacheFolder, Infinity), bigBytes: 0 };
  return withJob(async (job) => (await timed(() => openModel(job, path, undefined, options)))[1]);
}

/** The least that any reader must do. */
function millisecondsToReadBytes(path: string): number {
  const [start, descriptor, buffer] = [performance.now(), openSync(path, 'r'), new Uint8Array(2 ** 21)];
  while (readSync(descriptor, buffer) > 0);
  closeSync(descriptor);
  return performance.now() - start;
}

function open3dMilliseconds(path: string): number | undefined {
  for (const python of ['python3', '/usr/bin/python3']) {
    const { status, stdout } = spawnSync(python, ['-c', OPEN3D_READ, path], { encoding: 'utf8' });
    if (status === 0) return Number(stdout.trim().split('\n').at(-1));
  }
  return undefined;
}

export const suite: Suite = {
  name: 'import',
  tasks: [exportTown, importCloud, previewCloud, openThroughCache],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const [points, extensions] = [3_000_000, ['las', 'ply', 'xyz']];
    const cache = join(folder, 'import-cache');
    const paths = extensions.map((extension) => join(folder, `import-${points}.${extension}`));
    const exportTimes = inChild(exportTown, points, paths) ?? [];
    const rows = paths.map((path, index) => {
      const { milliseconds = 0, memoryMb = 0 } = inChild(importCloud, path) ?? {};
      const [previewed, previewMs] = inChild(previewCloud, path, cache) ?? [0, 0];
      const [firstMs, againMs] = [0, 1].map(() => inChild(openThroughCache, path, cache) ?? 0);
      const isLas = extensions[index] === 'las';
      const peerMs = isLas ? undefined : open3dMilliseconds(path);
      const row = [
        `${grouped(points)} points, ${extensions[index].toUpperCase()}, ${Math.round(statSync(path).size / 2 ** 20)} MB`,
        `${seconds(milliseconds)} (${(points / milliseconds / 1000).toFixed(1)} million a second)`,
        `${memoryMb} MB`,
        seconds(millisecondsToReadBytes(path)),
        peerMs ? `${(peerMs / milliseconds).toFixed(2)} times ours` : isLas ? 'cannot read LAS' : 'not installed',
        `${seconds(previewMs)} (${grouped(previewed)} points)`,
        seconds(firstMs),
        seconds(againMs),
        seconds(exportTimes[index]),
      ];
      for (const made of [path, cache]) rmSync(made, { recursive: true, force: true });
      return row;
    });
    const heads = ['File', 'Import', 'Peak memory', 'Reading its bytes', "Open3D's time, with no index", 'Preview'];
    return markdownTable([...heads, 'Import and cache', 'Reopen', 'Export'], rows);
  },
};
