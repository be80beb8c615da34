import type { Job } from '../../compute/core/job.ts';
import type { Model } from '../../compute/geometry/layer.ts';

export interface NamedModel extends Model {
  name: string;
}

export interface Sample {
  id: string;
  title: string;
  description: string;
  generate: (job: Job) => Promise<NamedModel[]>;
}

/** Generated, so that the app ships no one else's data. */
export const SAMPLES: readonly Sample[] = [
  {
    id: 'knot',
    title: 'Rippled knot',
    description: 'A closed mesh of many small triangles, like a scan. Try Voxelize.',
    generate: async (job) => [
      { name: 'Knot', units: 'mm', up: 'y', data: await (await import('./knot.ts')).buildKnot(job) },
    ],
  },
  {
    id: 'gear',
    title: 'Spur gear',
    description: 'A machined part with flat faces and long, thin triangles.',
    generate: async (job) => [
      { name: 'Gear', units: 'mm', up: 'z', data: await (await import('./gear.ts')).buildGear(job) },
    ],
  },
  {
    id: 'vessel',
    title: 'Branching vessel',
    description: 'Arteries with a narrowing, a bulge and a loop. Try Skeleton.',
    generate: async (job) => [
      { name: 'Vessel', units: 'mm', up: 'z', data: await (await import('./vessel.ts')).buildVessel(job) },
    ],
  },
  {
    id: 'survey',
    title: 'Drone survey',
    description: 'A town in UTM coordinates, and the cameras that flew over it. Try Occlusion.',
    generate: async (job) => {
      const { buildTown, flightOver } = await import('./survey.ts');
      return [
        { name: 'Town', units: 'm', up: 'z', data: await buildTown(job, { points: 600_000, lots: 5 }) },
        {
          name: 'Flight',
          units: 'm',
          up: 'z',
          data: flightOver({ lots: 5, columns: 4, rows: 4, width: 240, height: 180 }),
        },
      ];
    },
  },
];
