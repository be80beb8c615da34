// The cloud tools and the viewport's level of detail, on a generated town. None of them uses an adapter.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { chooseNodes } from '../../../compute/display/detail/choose-nodes.ts';
import { DetailNode } from '../../../compute/display/detail/detail-node.ts';
import { planOf, readPatch } from '../../../compute/display/detail/patch.ts';
import { type Bounds, centreOf, diagonalOf } from '../../../compute/geometry/bounds.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { buildTown } from '../../../resources/samples/survey.ts';
import { withJob, writeFile } from '../../../scripts/inputs.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

const NEIGHBOURS = 16;
const POINT_BUDGET = 8_000_000;
const VIEW_PIXELS = 2000;

interface Timing {
  name: string;
  milliseconds: number;
  cpuMilliseconds: number;
}

async function timed(name: string, work: () => Promise<unknown>): Promise<Timing> {
  const [start, cpuStart] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpuStart);
  return { name, milliseconds: performance.now() - start, cpuMilliseconds: (user + system) / 1000 };
}

/** With a path, it times the normals and leaves the town there for the peer; without, everything else. */
function timeCloudTools(points: number, path?: string): Promise<{ timings: Timing[]; peakMb: number }> {
  return withJob(async (job) => {
    const cloud = await buildTown(job, { points, lots: Math.ceil(Math.sqrt(points / 50_000)) });
    const tool = (name: string, parameters: ParameterValues): Promise<Timing> =>
      timed(name, () => runTool(job, toolNamed(name), { cloud }, parameters));
    if (path) {
      await writeFile(job, cloud, path);
      return { timings: [await tool('normals', { neighbours: NEIGHBOURS })], peakMb: peakMemoryMb() };
    }
    const bounds = cloud.bounds as Bounds;
    const overview = DetailNode.overviewOf(cloud.chunks, POINT_BUDGET);
    const read = (node: DetailNode): Promise<unknown> =>
      readPatch(job, { data: { ...cloud, chunks: node.chunks }, colorBy: 'color', up: 'z' }, planOf(node, 0));
    const wholeView = { sees: () => true, pixelsPerUnit: () => VIEW_PIXELS / diagonalOf(bounds) };
    const timings = [
      await timed('reading the first view', () => read(overview)),
      await timed(`reading the detail for ${VIEW_PIXELS} pixels`, async () => {
        for (const node of chooseNodes(overview, wholeView, POINT_BUDGET)) await read(node);
      }),
      await tool('crop', { min: bounds.min.slice(0, 2), max: centreOf(bounds).slice(0, 2) }),
      await tool('filter', { classes: [2] }),
      await tool('subsample', {}),
    ];
    return { timings, peakMb: peakMemoryMb() };
  }, 256);
}

function open3dNormals(path: string): Timing | undefined {
  const script = join('test', 'bench', 'peers', 'open3d_normals.py');
  for (const python of ['/usr/bin/python3', 'python3']) {
    const { status, stdout } = spawnSync(python, [script, path, String(NEIGHBOURS)], { encoding: 'utf8' });
    if (status !== 0) continue;
    const [milliseconds, cpuMilliseconds] = stdout.trim().split(/\s+/).slice(-2).map(Number);
    return { name: 'normals by Open3D, in memory on every core', milliseconds, cpuMilliseconds };
  }
  return undefined;
}

export const suite: Suite = {
  name: 'cloud-tools',
  isExtra: true,
  tasks: [timeCloudTools],
  async report({ isQuick, folder }) {
    const rows: string[][] = [];
    const addRow = ({ name, milliseconds, cpuMilliseconds }: Timing, points: number, peakMb?: number): number =>
      rows.push([
        name,
        grouped(points),
        seconds(milliseconds),
        seconds(cpuMilliseconds),
        peakMb ? `${Math.round(peakMb)} MB` : '',
      ]);
    for (const points of isQuick ? [1_000_000] : [3_000_000, 30_000_000]) {
      const result = inChild(timeCloudTools, points);
      for (const timing of result?.timings ?? []) addRow(timing, points, result?.peakMb);
    }
    const [points, path] = [isQuick ? 500_000 : 5_000_000, join(folder, 'town-for-normals.ply')];
    const ours = inChild(timeCloudTools, points, path);
    const peer = open3dNormals(path);
    if (ours) addRow(ours.timings[0], points, ours.peakMb);
    if (peer) addRow(peer, points);
    const ratio = ours && peer && (ours.timings[0].cpuMilliseconds / peer.cpuMilliseconds).toFixed(2);
    return [
      markdownTable(['On the CPU, with 256 MB', 'Points', 'Time', 'CPU time', 'Peak of the process'], rows),
      ratio ? `Normals take ${ratio} times Open3D's CPU time.` : 'Open3D is not installed, and was skipped.',
    ].join('\n\n');
  },
};
