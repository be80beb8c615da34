import type { Job } from '../../core/job.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Destination } from '../format.ts';
import { notesOf } from '../io/cloud-notes.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { appendText } from '../text/write-text.ts';
import { headerText, planRows, rowsText } from './vertex-rows.ts';

export async function writePlyCloud(
  job: Job,
  cloud: CloudData,
  { sink, text, colorBits, ...frame }: Destination,
): Promise<void> {
  const plan = planRows(job, cloud.coordinates.type === 'float32' ? 'float32' : 'float64', cloud.attributes, colorBits);
  const fields = [plan.position, ...plan.fields];
  const outputs = [cloud.coordinates, ...cloud.attributes].map((attribute, index) => ({
    attribute,
    field: fields[index],
  }));
  await appendText(sink, headerText(plan, text, cloud.pointCount, { comments: await notesOf(cloud, frame) }));
  for await (const records of recordsInSourceOrder(job, cloud, plan.stride, outputs)) {
    await (text ? appendText(sink, rowsText(records, plan.stride, fields)) : sink.append(records.bytes));
  }
}
