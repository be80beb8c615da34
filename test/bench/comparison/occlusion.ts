import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import type { CloudData } from '../../../compute/geometry/cloud/cloud.ts';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { generateFile, withJob, writeFile } from '../../../scripts/inputs.ts';
import { flightOf, type Strips, townOf, unculledMs } from '../flights.ts';
import { projectWithOpen3d } from '../peers/open3d-projector.ts';
import { inChild } from '../suite.ts';
import { type Contest, type Entry, isClose, type Setting } from './contest.ts';

/** Returns a place in the town. */
export function writeSurvey(path: string, millions: number): Promise<Vec3> {
  return withJob(async (job) => {
    const town = await townOf(job, millions);
    await writeFile(job, town, path);
    return town.chunks[0].origin;
  });
}

export function timeUnculled(path: string, strips: Strips): Promise<number> {
  return withJob(async (job) => {
    const gpu = await openBackend('auto');
    const cloud = (await readModel(job, nodeFiles, path)).data as CloudData;
    return unculledMs(job, cloud, flightOf(strips), gpu).finally(() => gpu?.close());
  });
}

export async function* occlusionContests({ folder, isQuick }: Setting): AsyncGenerator<Contest> {
  const [millions, strips]: [number, Strips] = isQuick ? [1, [4, 3]] : [20, [15, 12]];
  const [path, tenth, cameras] = ['town.ply', 'town-tenth.ply', join('flight', 'images.txt')].map((name) =>
    join(folder, name),
  );
  const flight = flightOf(strips);
  await generateFile(cameras, () => flight);
  inChild(writeSurvey, tenth, millions / 10);
  const open3d = projectWithOpen3d(path, inChild(writeSurvey, path, millions) as Vec3, flight);
  const computeMs = inChild(timeUnculled, path, strips) as number;
  const unculled: Entry = { who: 'Every point into every camera', computeMs, isScaled: true, facts: {} };
  for (const flags of [['--nearest'], []]) {
    yield {
      title: `Occlusion of ${millions} million points by ${flight.cameras.length}, ${flags.length > 0 ? 'nearest' : 'surface'}`,
      words: ['occlusion', path, '--cameras', cameras, ...flags],
      tenth: ['occlusion', tenth, '--cameras', cameras, ...flags],
      extension: 'ply',
      rivals: [() => unculled, () => open3d],
      judge: async (entries) =>
        entries.map(({ facts, isPeer }) =>
          isPeer ? 'depth maps alone' : facts.pointViews ? `${grouped(facts.pointViews)} point-views` : 'as nearest',
        ),
      agree: (gpu, cpu) => isClose(gpu.seen, cpu.seen, 1e-3) && isClose(gpu.pointViews, cpu.pointViews, 1e-3),
    };
  }
}
