// A descriptor of extra bytes may name a value that means "no data". In a cloud that is NaN, which every tool passes over.
import type { Job } from '../../core/job.ts';
import { asNumbers, isFloat } from '../../core/scalars.ts';
import { type Attribute, type ColumnFormat, elementBytes, formatOf, readColumn } from '../../geometry/attribute.ts';
import { AttributeWriter } from '../../geometry/attribute-writer.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { convertColumn } from '../../geometry/cloud/convert-column.ts';
import type { ExtraField } from './extra-bytes.ts';

const RUN_POINTS = 2 ** 17;

/** The format of the attribute that a field is read as. */
export function formatWithGaps(field: ExtraField): ColumnFormat {
  return formatOf(field.noData && !isFloat(field.type) ? { ...field, type: 'float64' } : field);
}

export async function withGaps(job: Job, cloud: CloudData, extras: readonly ExtraField[]): Promise<CloudData> {
  const attributes: Attribute[] = [];
  for (const attribute of cloud.attributes) {
    const field = extras.find(({ name }) => name === attribute.name);
    attributes.push(field?.noData ? await marked(job, attribute, formatWithGaps(field), field.noData) : attribute);
  }
  return { ...cloud, attributes };
}

async function marked(job: Job, attribute: Attribute, format: ColumnFormat, noData: number[]): Promise<Attribute> {
  const count = attribute.values.bytes / elementBytes(attribute);
  if (count === 0) return { ...attribute, ...format };
  const writer = new AttributeWriter(job.store, format);
  for (let first = 0; first < count; first += RUN_POINTS) {
    await job.advance('Finishing', first / count);
    const column = await readColumn(job.store, attribute, first, Math.min(RUN_POINTS, count - first));
    const values = asNumbers(format.type, convertColumn(column, format));
    for (let at = 0; at < values.length; at++) if (values[at] === noData[at % noData.length]) values[at] = Number.NaN;
    await writer.append(values);
  }
  await job.store.remove(attribute.values.blob);
  return writer.finish(count);
}
