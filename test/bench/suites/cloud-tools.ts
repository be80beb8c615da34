// The cloud tools and the viewport's level of detail, on a generated town. None of them uses an adapter.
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
import { withJob } from '../../../scripts/inputs.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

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

function timeCloudTools(points: number): Promise<{ timings: Timing[]; peakMb: number }> {
  return withJob(async (job) => {
    const cloud = await buildTown(job, { points, lots: Math.ceil(Math.sqrt(points / 50_000)) });
    const tool = (name: string, parameters: ParameterValues): Promise<Timing> =>
      timed(name, () => runTool(job, toolNamed(name), { cloud }, parameters));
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

export const suite: Suite = {
  name: 'cloud-tools',
  isExtra: true,
  tasks: [timeCloudTools],
  async report({ isQuick }) {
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
    return markdownTable(['On the CPU, with 256 MB', 'Points', 'Time', 'CPU time', 'Peak of the process'], rows);
  },
};
