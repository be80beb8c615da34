import { gridOfIslands, islandAt, islandsOf, missedPoint } from '../../algorithms/segmentation/islands.ts';
import { editSegments } from '../../algorithms/segmentation/segments.ts';
import { voxelVolume } from '../../geometry/grid-frame.ts';
import type { ToolFunction } from '../define-tool.ts';
import { changeOf, pointsIn } from '../shared/scans.ts';
import type { islands } from './declaration.ts';

export const run: ToolFunction<typeof islands> = async (
  { job },
  { mask },
  { largest = 0, minVolume = Infinity, at = [], remove },
) => {
  const points = pointsIn(at);
  const missed = new Set(points);
  const counts = { islands: 0, keptIslands: 0 };
  const data = await editSegments(job, mask, async (bits) => {
    const all = await islandsOf(job, bits);
    const picked = points.map((point) => islandAt(mask, all, point));
    for (const [index, island] of picked.entries()) if (island) missed.delete(points[index]);
    const kept = all.filter(
      (island, rank) =>
        remove !== (rank < largest || island.voxelCount * voxelVolume(mask) >= minVolume || picked.includes(island)),
    );
    counts.islands += all.length;
    counts.keptIslands += kept.length;
    return gridOfIslands(mask.dims, kept);
  });
  for (const point of missed) throw missedPoint(point, 'island');
  if (data.voxelCount === 0) job.warn('no voxel is left');
  return { data, report: { ...counts, ...changeOf(mask, data) } };
};
