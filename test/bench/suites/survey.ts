// Occlusion and Colorize at the size of real surveys, on clouds that are already in the store.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../../../compute/core/job.ts';
import { getBlob } from '../../../compute/core/store.ts';
import { grouped } from '../../../compute/core/wording.ts';
import { transformed } from '../../../compute/geometry/bounds.ts';
import { type CloudData, readChunkPositions } from '../../../compute/geometry/cloud/cloud.ts';
import { subtract } from '../../../compute/geometry/vector.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { FileStore } from '../../../compute/hosts/node/file-store.ts';
import { peakMemoryMb } from '../../../compute/hosts/node/peak-memory.ts';
import { withThreadedJob } from '../../../compute/hosts/node/threaded-job.ts';
import { colorize } from '../../../compute/tools/colorize/declaration.ts';
import { occlusion } from '../../../compute/tools/occlusion/declaration.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { flightOf, type Strips, someOf, townOf, unculledMs, writePhotos } from '../flights.ts';
import { projectWithOpen3d } from '../peers/open3d-projector.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

type Mode = 'Surface' | 'Surface, fitted before' | '`--nearest`' | 'Colorize';

interface Survey {
  millions: number;
  strips: Strips;
  modes: Mode[];
  rounds: number;
  hasRivals?: boolean;
}

interface Measured {
  computeMs: number;
  fitMs?: number;
  peakMb: number;
  /** Of all the point-views, those that were projected. NaN from Colorize, which does not say. */
  share: number;
}

interface Rival {
  name: string;
  /** Milliseconds; undefined where it is not installed. */
  measure(folder: string, strips: Strips): Promise<number | undefined>;
}

const EVERY_MODE: Mode[] = ['Surface', 'Surface, fitted before', '`--nearest`', 'Colorize'];
const USUAL: Survey[] = [
  { millions: 20, strips: [15, 12], modes: ['`--nearest`'], rounds: 2, hasRivals: true },
  { millions: 6.6, strips: [15, 12], modes: EVERY_MODE, rounds: 2 },
  { millions: 66, strips: [15, 12], modes: EVERY_MODE, rounds: 2, hasRivals: true },
];
/** It needs 12 GB of disk. */
const HUGE: Survey[] = [{ millions: 271, strips: [52, 26], modes: ['Surface'], rounds: 1 }];

const RIVALS: Rival[] = [
  {
    name: 'Every point into every camera',
    measure: async (folder, strips) => inChild(measureUnculled, folder, strips),
  },
  { name: 'Open3D', measure: (folder, strips) => measureOpen3d(folder, strips, 'source') },
  { name: 'Open3D, points sorted', measure: (folder, strips) => measureOpen3d(folder, strips, 'sorted') },
];

function withTown<T>(folder: string, work: (job: Job, cloud: CloudData) => Promise<T>): Promise<T> {
  const cloud = JSON.parse(readFileSync(join(folder, 'town.json'), 'utf8'));
  return withThreadedJob({ store: new FileStore(folder) }, (job) => work(job, cloud));
}

async function generateSurvey(folder: string, millions: number): Promise<null> {
  mkdirSync(folder);
  const cloud = await withThreadedJob({ store: new FileStore(folder) }, (job) => townOf(job, millions));
  writeFileSync(join(folder, 'town.json'), JSON.stringify(cloud));
  return null;
}

function measureSurvey(folder: string, strips: Strips, mode: Mode): Promise<Measured> {
  return withTown(folder, async (job, cloud) => {
    const gpu = await openBackend('auto', undefined, occlusion.isSlowOnSoftware);
    const [cameras, nearest] = [flightOf(strips), mode === '`--nearest`'];
    const [tool, parameters] =
      mode === 'Colorize' ? [colorize, { images: join(folder, 'photos') }] : [occlusion, { nearest }];
    const isSecondSet = mode === 'Surface, fitted before';
    const first = { cloud, cameras: isSecondSet ? cameras : someOf(cameras, 1) };
    const { data } = await runTool(job, occlusion, first, { nearest }, gpu);
    const inputs = { cloud: isSecondSet ? data : cloud, cameras };
    const { computeMs, stagesMs, facts } = (await runTool(job, tool, inputs, parameters, gpu)).report;
    gpu?.close();
    const share = Number(facts.projected) / (cloud.pointCount * cameras.cameras.length);
    return { computeMs, fitMs: stagesMs.fit, peakMb: peakMemoryMb(), share };
  });
}

function measureUnculled(folder: string, strips: Strips): Promise<number> {
  return withTown(folder, async (job, cloud) => {
    const gpu = await openBackend('auto');
    return unculledMs(job, cloud, flightOf(strips), gpu).finally(() => gpu?.close());
  });
}

/** Open3D is faster on points that are sorted in space, as our import leaves them. */
function measureOpen3d(folder: string, strips: Strips, order: 'source' | 'sorted'): Promise<number | undefined> {
  return withTown(folder, async (job, cloud) => {
    const [[{ origin }], path] = [cloud.chunks, join(folder, 'points.f32')];
    const points = new Float32Array(3 * cloud.pointCount);
    const sourceIndices = order === 'source' ? await getBlob(job.store, cloud.sourceIndices, Uint32Array) : undefined;
    for (const chunk of cloud.chunks) {
      const positions = await readChunkPositions(job.store, cloud, chunk);
      const moved = transformed(positions, 1, subtract(chunk.origin, origin));
      for (let point = 0; point < chunk.count; point++) {
        const place = sourceIndices?.[chunk.first + point] ?? chunk.first + point;
        for (let axis = 0; axis < 3; axis++) points[3 * place + axis] = moved[3 * point + axis];
      }
    }
    writeFileSync(path, points);
    return projectWithOpen3d(path, origin, flightOf(strips))?.computeMs;
  });
}

/** Every program runs once in each round, so that a slow minute of the machine's falls on none of them alone. */
async function quickestOf(
  folder: string,
  { strips, modes, hasRivals, rounds }: Survey,
): Promise<{ ours: Measured[]; rivalsMs: number[] }> {
  const [ours, rivalsMs]: [Measured[], number[]] = [[], RIVALS.map(() => Infinity)];
  for (let round = 0; round < rounds; round++) {
    for (const [at, mode] of modes.entries()) {
      const measured = inChild(measureSurvey, folder, strips, mode) as Measured;
      if (round === 0 || measured.computeMs < ours[at].computeMs) ours[at] = measured;
    }
    if (!hasRivals) continue;
    for (const [at, { measure }] of RIVALS.entries())
      rivalsMs[at] = Math.min(rivalsMs[at], (await measure(folder, strips)) ?? Infinity);
  }
  return { ours, rivalsMs };
}

export const suite: Suite = {
  name: 'survey',
  tasks: [generateSurvey, measureSurvey, measureUnculled],
  async report({ isQuick, isHuge, folder: scratch }) {
    if (isQuick) return '';
    const rows: string[][] = [];
    let smaller: Measured[] = [];
    for (const survey of isHuge ? HUGE : USUAL) {
      const { millions, strips, modes } = survey;
      const folder = join(scratch, `survey-${millions}`);
      inChild(generateSurvey, folder, millions);
      if (modes.includes('Colorize')) writePhotos(join(folder, 'photos'), flightOf(strips));
      const { ours, rivalsMs } = await quickestOf(folder, survey);
      for (const [at, { computeMs, fitMs, peakMb, share }] of ours.entries()) {
        rows.push([
          `${millions} million by ${grouped(strips[0] * strips[1])}`,
          modes[at],
          seconds(computeMs),
          fitMs ? seconds(fitMs) : '-',
          grouped(peakMb),
          share ? `${(100 * share).toFixed(1)}%` : '-',
          ...(isHuge
            ? []
            : [
                ...rivalsMs.map((ms) =>
                  ms < Infinity && modes[at] !== 'Colorize'
                    ? `≈ ${Math.round(ms / 1000)} s (${ratio(ms, computeMs)})`
                    : '-',
                ),
                ratio(computeMs, smaller[at]?.computeMs),
              ]),
        ]);
      }
      smaller = modes === EVERY_MODE ? ours : [];
      rmSync(folder, { recursive: true });
    }
    const heads = ['Points by cameras', 'Mode', 'Compute', 'Of which fitting', 'Peak MB', 'Projected'];
    return markdownTable(isHuge ? heads : [...heads, ...RIVALS.map(({ name }) => name), 'This / smaller'], rows);
  },
};
