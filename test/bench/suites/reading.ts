import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { buildMesh } from '../../../compute/geometry/build-mesh.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { buildTown } from '../../../resources/samples/survey.ts';
import { wrappedGrid } from '../../../resources/samples/wrapped-grid.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

const GROWTH = 10;
/** Beyond this, three.js's loaders run out of heap or take longer than the rest of the suite. */
const MAX_PEER_BYTES = 100e6;

interface Case {
  label: string;
  extension: string;
  unit: 'triangles' | 'points';
  /** At the smaller size. */
  count: number;
}

const CASES: Case[] = [
  { label: 'Binary STL', extension: 'stl', unit: 'triangles', count: 1_000_000 },
  { label: 'Binary PLY', extension: 'ply', unit: 'triangles', count: 1_000_000 },
  { label: 'OBJ', extension: 'obj', unit: 'triangles', count: 1_000_000 },
  { label: 'GLB', extension: 'glb', unit: 'triangles', count: 200_000 },
  { label: 'OFF', extension: 'off', unit: 'triangles', count: 200_000 },
  { label: '3MF', extension: '3mf', unit: 'triangles', count: 50_000 },
  { label: 'LAS', extension: 'las', unit: 'points', count: 1_000_000 },
  { label: 'Binary PLY', extension: 'ply', unit: 'points', count: 1_000_000 },
];

interface Cost {
  wallMs: number;
  cpuMs: number;
  memoryMb: number;
}

async function costOf(work: () => unknown): Promise<Cost> {
  const [start, cpu, before] = [performance.now(), process.cpuUsage(), process.memoryUsage.rss() / 2 ** 20];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  return { wallMs: performance.now() - start, cpuMs: (user + system) / 1000, memoryMb: peakMemoryMb() - before };
}

function writeReadingInput(path: string, unit: Case['unit'], count: number): Promise<null> {
  return withJob(async (job) => {
    const side = Math.round(Math.sqrt(count / 2));
    const torus = (ring: number, step: number): [number, number, number] => {
      const [along, round] = [(2 * Math.PI * ring) / side, (-2 * Math.PI * step) / side];
      const reach = 2 + 0.7 * Math.cos(round);
      return [reach * Math.cos(along), reach * Math.sin(along), 0.7 * Math.sin(round)];
    };
    const data = await (unit === 'points'
      ? buildTown(job, { points: count, lots: 10 })
      : buildMesh(job, wrappedGrid(side, side, torus)));
    await writeFile(job, data, path);
    return null;
  });
}

function readOurWay(path: string): Promise<Cost> {
  return withJob((job) => costOf(() => readModel(job, nodeFiles, path)));
}

const PEERS: Record<string, ((bytes: Buffer<ArrayBuffer>) => unknown) | undefined> = {
  obj: (bytes) => new OBJLoader().parse(bytes.toString()),
  ply: (bytes) => new PLYLoader().parse(bytes.buffer),
  stl: (bytes) => new STLLoader().parse(bytes.buffer),
};

function readWithThree(path: string, extension: string): Promise<Cost> {
  return costOf(() => PEERS[extension]?.(readFileSync(path)));
}

export const suite: Suite = {
  name: 'reading',
  tasks: [writeReadingInput, readOurWay, readWithThree],
  async report({ isQuick, folder }) {
    const rows = CASES.flatMap(({ label, extension, unit, count }) => {
      let smaller: Cost | undefined;
      return (isQuick ? [count / 2] : [count, GROWTH * count]).map((size) => {
        const path = join(folder, `reading.${extension}`);
        inChild(writeReadingInput, path, unit, size);
        const bytes = statSync(path).size;
        const cost = inChild(readOurWay, path) as Cost;
        const hasPeer = PEERS[extension] && bytes < MAX_PEER_BYTES;
        const peer = hasPeer ? inChild(readWithThree, path, extension) : undefined;
        rmSync(path);
        const growth =
          smaller && `${(cost.wallMs / smaller.wallMs).toFixed(1)}, ${(cost.memoryMb / smaller.memoryMb).toFixed(1)}`;
        smaller = cost;
        return [
          `${label}, ${grouped(size)} ${unit}, ${Math.round(bytes / 1e6)} MB`,
          seconds(cost.wallMs),
          `${Math.round(bytes / cost.wallMs / 1000)}`,
          seconds(cost.cpuMs),
          `${Math.round(cost.memoryMb)} MB`,
          growth ?? '',
          peer ? `${(peer.wallMs / cost.wallMs).toFixed(1)} times ours` : '',
        ];
      });
    });
    const heads = ['File', 'Time', 'MB/s', 'CPU time', 'Added memory', 'Growth of time, memory', "three.js's time"];
    return markdownTable(heads, rows);
  },
};
