import type { Job } from '../../core/job.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import type { Mesh, MeshData } from '../../geometry/mesh.ts';
import { add, subtract, vectorsIn } from '../../geometry/vector.ts';
import { convexHull } from '../boolean/manifold.ts';
import { areaAndVolumeOf } from '../boolean/solid.ts';
import { type ToolPose, turnBetween } from './poses.ts';

/** A tool counts as convex if its hull holds no more than this fraction over its own volume. */
const CONVEX = 1e-3;

export function isStraight(path: ToolPose[]): boolean {
  return path.length <= 2 && turnBetween(path[0], path[path.length - 1]).angle === 0;
}

/** What a closed tool, placed at its first pose, passes through on a straight path. Only a convex tool has one here. */
export async function sweptHull(job: Job, tool: Mesh, path: ToolPose[]): Promise<MeshData | undefined> {
  const hull = await convexHull(job, vectorsIn(tool.positions));
  const { volume } = areaAndVolumeOf(hull);
  if (!(volume > 0 && Math.abs(enclosedVolume(tool) / volume - 1) < CONVEX)) return undefined;
  const [corners, move] = [vectorsIn(hull.points), subtract(path[path.length - 1].place, path[0].place)];
  const { points, indices } = await convexHull(job, [...corners, ...corners.map((corner) => add(corner, move))]);
  return buildMesh(job, { points: points.map((value, at) => value + tool.origin[at % 3]), indices });
}
