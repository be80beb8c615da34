import { decimateMesh } from '../../algorithms/decimate/decimate.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { decimate } from './declaration.ts';

export const run: ToolFunction<typeof decimate> = async (context, { mesh }, parameters) => {
  if (!parameters.bake) return decimateMesh(context, mesh, parameters);
  // Baking brings the image codecs, which take as long to load as a small mesh does to reduce.
  const { bakeMaps } = await import('../../algorithms/bake/bake.ts');
  // The maps will carry the appearance, so the old seams need hold nothing in place.
  const light = await decimateMesh(context, mesh, { ...parameters, shapeOnly: true });
  const { data, report } = await bakeMaps(context, light.data, mesh, parameters.textureSize);
  for (const level of light.extras ?? [])
    if (level.data.kind === 'mesh')
      level.data = (await bakeMaps(context, level.data, mesh, parameters.textureSize)).data;
  return { ...light, data, report: { ...light.report, ...report } };
};
