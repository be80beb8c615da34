import type { StoreReader } from '../../core/store.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { readExactPoints } from '../../geometry/cloud/exact-points.ts';
import { loadCoordinates } from '../../geometry/mesh.ts';
import { type Vec3, vec3, vectorAt } from '../../geometry/vector.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { nearest } from './declaration.ts';

type Found = { point: Vec3; distance: number };

export const run: ToolFunction<typeof nearest> = async ({ job }, { layer }, parameters) => {
  const at = parameters.at;
  let found: Found | undefined;
  if (layer.kind === 'mesh') found = nearestOf(await loadCoordinates(job.store, layer), at);
  else if (layer.kind === 'cameras')
    found = nearestOf(
      layer.cameras.flatMap(({ centre }) => centre),
      at,
    );
  else found = await nearestInCloud(job.store, layer, at);
  return { data: layer, report: found ?? { point: null, distance: null } };
};

function nearestOf(triples: ArrayLike<number>, [x, y, z]: Vec3): Found {
  let [best, least] = [0, Infinity];
  for (let i = 0; 3 * i < triples.length; i++) {
    const squared = (triples[3 * i] - x) ** 2 + (triples[3 * i + 1] - y) ** 2 + (triples[3 * i + 2] - z) ** 2;
    if (squared < least) [best, least] = [i, squared];
  }
  return { point: vectorAt(triples, best), distance: Math.sqrt(least) };
}

async function nearestInCloud(store: StoreReader, cloud: CloudData, at: Vec3): Promise<Found | undefined> {
  const gapTo = ({ min, max }: Bounds): number =>
    Math.hypot(...vec3((axis) => Math.max(0, min[axis] - at[axis], at[axis] - max[axis])));
  let best: Found | undefined;
  for (const chunk of cloud.chunks.toSorted((a, b) => gapTo(a) - gapTo(b))) {
    if (best && gapTo(chunk) >= best.distance) break;
    const found = nearestOf(await readExactPoints(store, cloud, chunk), at);
    if (!best || found.distance < best.distance) best = found;
  }
  return best;
}
