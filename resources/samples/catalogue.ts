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
    id: 'quarry',
    title: 'Survey a stockpile',
    description: 'From a drone cloud to a terrain, contours and a volume report.',
    generate: async (job) => [
      { name: 'Yard', units: 'm', up: 'z', data: await (await import('./quarry.ts')).buildQuarry(job) },
    ],
  },
  {
    id: 'scans',
    title: 'Scan and print',
    description: 'From two scans of a toy to a closed, light mesh for the printer.',
    generate: async (job) =>
      (await (await import('./duck.ts')).scansOfDuck(job)).map((data, index) => ({
        name: ['Right side', 'Left side'][index],
        units: 'mm',
        up: 'z',
        data,
      })),
  },
  {
    id: 'angiogram',
    title: 'Measure in a CT scan',
    description: 'From grey values to a model of the arteries and a stenosis report.',
    generate: async (job) => [
      { name: 'CT', units: 'mm', up: 'z', space: 'LPS', data: await (await import('./vessel.ts')).buildAngiogram(job) },
    ],
  },
  {
    id: 'statue',
    title: 'Plan a shoot',
    description: 'From a statue to camera positions that see all of it equally large.',
    generate: async (job) => [
      { name: 'Statue', units: 'm', up: 'z', data: await (await import('./duck.ts')).buildDuck(job, 0.03) },
    ],
  },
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
