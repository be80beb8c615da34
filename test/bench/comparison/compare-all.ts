import { join } from 'node:path';
import { summaryOf } from '../command.ts';
import { decimateWithMeshoptimizer } from '../peers/decimators.ts';
import { type Contest, hold, type Result, type Setting } from './contest.ts';
import { decimateContest } from './decimate.ts';
import { isopticContest } from './isoptic.ts';
import { occlusionContests, timeUnculled, writeSurvey } from './occlusion.ts';
import { voxelizePlainly } from './plain-voxelizer.ts';
import { skeletonContests } from './skeleton.ts';
import { voxelizeContests } from './voxelize.ts';

export const COMPARISON_TASKS = [voxelizePlainly, decimateWithMeshoptimizer, writeSurvey, timeUnculled];

/** Each contest's files are made just before it is held. */
async function* contestsOf(setting: Setting): AsyncGenerator<Contest> {
  const { folder, scan } = setting;
  // Every program reads the same binary PLY.
  const [path, tenth] = ['scan.ply', 'scan-tenth.ply'].map((name) => join(folder, name));
  summaryOf(['convert', scan.path, '-o', path]);
  summaryOf(['decimate', path, '-o', tenth, '--ratio', '0.1']);
  yield* voxelizeContests(setting, path, tenth);
  yield { ...decimateContest(folder, { ...scan, path }, 0.1), tenth: ['decimate', tenth, '--ratio', '0.1'] };
  yield* skeletonContests(setting, path);
  yield await isopticContest(setting);
  yield* occlusionContests(setting);
}

export async function compareAll(setting: Setting): Promise<Result[]> {
  const results: Result[] = [];
  for await (const contest of contestsOf(setting)) results.push(await hold(contest, setting));
  return results;
}
