import { splitMesh } from '../../algorithms/split/split-mesh.ts';
import type { ToolFunction } from '../define-tool.ts';
import type { split } from './declaration.ts';

export const run: ToolFunction<typeof split> = async ({ job }, { mesh }, parameters) => {
  const parts = await splitMesh(job, mesh, parameters);
  if (parts.length === 1) job.warn('the mesh has only one part');
  return {
    data: mesh,
    isSplit: true,
    extras: parts.map(({ name, data }) => ({ suffix: name, data, isShown: true })),
    report: {
      parts: parts.length,
      partNames: parts.map(({ name }) => name),
      partTriangles: parts.map(({ data }) => data.triangleCount),
    },
  };
};
