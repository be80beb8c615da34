import type { Job } from '../../core/job.ts';
import { dataViewOf, isNumberType, readScalar } from '../../core/scalars.ts';
import { type Attribute, COLOR, formatOf, NORMAL } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { packFields, type RecordField } from '../../geometry/records.ts';
import type { Destination } from '../format.ts';
import { notesOf } from '../io/cloud-notes.ts';
import type { ByteSink } from '../io/files.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { propertyNames } from '../ply/vertex-layout.ts';
import { NumberWriter } from '../text/number-writer.ts';
import { appendText, textCell } from '../text/write-text.ts';

/** Spaces between values, under comments that name the columns: programs that want bare numbers skip those. */
export async function writeXyz(job: Job, cloud: CloudData, { sink, ...frame }: Destination): Promise<void> {
  const attributes = inUsualOrder(cloud);
  const comments = await notesOf(cloud, frame);
  const names = attributes.flatMap(propertyNames);
  if (names.length + comments.length > 0 || cloud.pointCount === 0) comments.push(['x y z', ...names].join(' '));
  await appendText(sink, comments.map((comment) => `# ${comment}\n`).join(''));
  await writeRows(job, cloud, attributes, sink, ' ');
}

export async function writeCsv(job: Job, cloud: CloudData, { sink }: Destination): Promise<void> {
  const attributes = inUsualOrder(cloud);
  const names = attributes.flatMap((attribute) =>
    attribute.components > 1 ? propertyNames(attribute) : attribute.name,
  );
  await appendText(sink, `${['x', 'y', 'z', ...names.map(textCell)].join(',')}\n`);
  await writeRows(job, cloud, attributes, sink, ',');
}

/** Colours and then normals come first, where programs that ignore the header look for them. */
function inUsualOrder({ attributes }: CloudData): Attribute[] {
  const rank = ({ name }: Attribute): number => [NORMAL, COLOR].indexOf(name);
  return attributes.toSorted((a, b) => rank(b) - rank(a));
}

async function writeRows(
  job: Job,
  cloud: CloudData,
  attributes: Attribute[],
  sink: ByteSink,
  separator: string,
): Promise<void> {
  const columns = [cloud.coordinates, ...attributes];
  const { fields, end: stride } = packFields(columns.map(formatOf));
  const outputs = columns.map((attribute, index) => ({ attribute, field: fields[index] }));
  const text = new NumberWriter();
  const cells = fields.flatMap((field) => field.offsets.map((_, c) => cellWriter(text, field, c)));
  const [between, lineBreak] = [separator.charCodeAt(0), 0x0a];
  for await (const records of recordsInSourceOrder(job, cloud, stride, outputs)) {
    const view = dataViewOf(records.bytes);
    for (let row = 0; row < records.count; row++) {
      for (let cell = 0; cell < cells.length; cell++) {
        cells[cell](view, row * stride);
        text.byte(cell + 1 < cells.length ? between : lineBreak);
      }
      if (text.isFull) await sink.append(text.take());
    }
  }
  await sink.append(text.take());
}

/** Every value is written in digits that read back to it. */
function cellWriter(
  text: NumberWriter,
  { type, offsets, scaling }: RecordField,
  c: number,
): (view: DataView, record: number) => void {
  const offset = offsets[c];
  const [scale, shift] = [scaling?.scale[c] ?? 1, scaling?.offset[c] ?? 0];
  if (!isNumberType(type)) {
    return (view, record) => {
      const value =
        type === 'int64' ? view.getBigInt64(record + offset, true) : view.getBigUint64(record + offset, true);
      text.word(String(scaling ? Number(value) * scale + shift : value));
    };
  }
  const decimals = type.startsWith('float') ? undefined : decimalsOf(scale, shift);
  if (decimals !== undefined) {
    const [step, start] = [Math.round(scale * 10 ** decimals), Math.round(shift * 10 ** decimals)];
    return (view, record) => text.fixed(readScalar(view, record + offset, type) * step + start, decimals);
  }
  if (type === 'float32' && !scaling) return (view, record) => text.single(view.getFloat32(record + offset, true));
  return (view, record) => text.word(String(readScalar(view, record + offset, type) * scale + shift));
}

/** How many decimals a grid's values have, if they are few enough to work with as whole numbers. */
function decimalsOf(scale: number, shift: number): number | undefined {
  for (
    let decimals = 0;
    (Math.abs(shift) + Math.abs(scale) * 2 ** 32) * 10 ** decimals < 2 ** 53 && decimals <= 12;
    decimals++
  ) {
    const isExact = (value: number): boolean => Math.round(value * 10 ** decimals) / 10 ** decimals === value;
    if (isExact(scale) && isExact(shift)) return decimals;
  }
  return undefined;
}
