import { type ClosestVertex, closestInCloud, closestVertex } from '../../algorithms/spatial/closest-vertex.ts';
import { loadCoordinates } from '../../geometry/mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { nearest } from './declaration.ts';

export const run: ToolFunction<typeof nearest> = async ({ job }, { layer }, parameters) => {
  const at = parameters.at;
  let found: ClosestVertex | undefined;
  if (layer.kind === 'mesh') found = closestVertex(await loadCoordinates(job.store, layer), at);
  else if (layer.kind === 'cameras')
    found = closestVertex(
      layer.cameras.flatMap(({ centre }) => centre),
      at,
    );
  else found = await closestInCloud(job.store, layer, at);
  return { data: layer, report: { point: found?.point ?? null, distance: found?.distance ?? null } };
};
