import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { type Bounds, diagonalOf } from '../../../compute/geometry/bounds.ts';
import { summaryOf } from '../command.ts';
import { peerDecimators } from '../peers/decimators.ts';
import { ratio } from '../table.ts';
import { type Contest, type Entry, isClose, ours, type Scan } from './contest.ts';

/** `bare` is the PLY that the peers get, where the scan has attributes or is in another format. */
export function decimateContest(folder: string, { name, path }: Scan, share: number, bare = path): Contest {
  const info = summaryOf(['info', bare]);
  const triangles = Math.round(share * info.triangles);
  const words = ['decimate', path, '--triangles', String(triangles)];
  const perDiagonal = 1e6 / diagonalOf(info as Bounds);
  return {
    title: `Decimate the ${name} to ${100 * share}%`,
    words,
    extension: 'ply',
    rivals: [
      ours("The paper's volume cost", [...words, '--cost', 'volume'], join(folder, 'volume.ply')),
      ...peerDecimators(folder, bare, triangles),
    ],
    async judge(entries) {
      for (const { output, facts } of entries) {
        const { mean, hausdorff } = summaryOf(['compare', output as string, bare, '--samples', '100000']);
        Object.assign(facts, { mean: perDiagonal * mean, largest: perDiagonal * hausdorff });
      }
      const distance = ({ facts }: Entry, key: string): string => {
        const best = Math.min(...entries.filter(({ isPeer }) => isPeer).map((peer) => peer.facts[key]));
        return `${key} ${grouped(Math.round(facts[key]))} (${ratio(facts[key], best)})`;
      };
      return entries.map((entry) => `${distance(entry, 'mean')}, ${distance(entry, 'largest')}`);
    },
    agree: (gpu, cpu) => isClose(gpu.triangles, cpu.triangles, 0.01) && isClose(gpu.mean, cpu.mean, 0.15),
  };
}
