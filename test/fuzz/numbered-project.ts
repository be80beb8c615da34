import type { Job } from '../../compute/core/job.ts';
import type { Project } from '../../compute/formats/project/project.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';

/** Its number is its layer's name and is in every one of its arrays, so that no mixture of two can pass for one. */
export async function numberedProject(job: Job, number: number): Promise<Project> {
  const count = 3000 * (2 + (number % 3));
  const data = await buildMesh(job, {
    points: new Float32Array(3 * count).map((_, at) => (at + number) % 101),
    indices: new Uint32Array(count).map((_, at) => (at + number) % count),
  });
  const made = { type: 'sample', sample: 'numbered' } as const;
  return { layers: [{ id: 'only', name: String(number), visible: true, units: 'm', up: 'z', made, data }] };
}
