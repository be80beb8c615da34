import type { Job } from '../../core/job.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Destination } from '../format.ts';
import { LasOutput } from './las-output.ts';
import { planLas } from './plan-las.ts';

export async function writeLas(job: Job, cloud: CloudData, { sink, ...frame }: Destination): Promise<void> {
  const plan = await planLas(job, cloud, frame, 'LAS');
  const output = new LasOutput(cloud, plan, sink);
  const start = await output.begin(plan.records);
  for await (const { bytes } of output.points(job)) await sink.append(bytes);
  await output.finish(start + cloud.pointCount * plan.stride, plan.extendedRecords);
}
