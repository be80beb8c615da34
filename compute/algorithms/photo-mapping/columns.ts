import type { Job } from '../../core/job.ts';
import { asNumbers, type NumberArray, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import { BlobWriter } from '../../core/store.ts';
import {
  type Attribute,
  COLOR,
  type ColumnFormat,
  elementBytes,
  fullBrightness,
  RangeTracker,
  readColumn,
  viewsName,
} from '../../geometry/attribute.ts';
import { CHUNK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import { parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { PLACED_POINTS } from '../visibility/placed-points.ts';
import { BLEND_VIEWS, type Blending, type BlendRun } from './blend-views.loop.ts';
import type { Target } from './target.ts';
import { type LoggedViews, stagedWords, type ViewLog } from './view-log.ts';

const GROUP_BYTES = 2 ** 23;

type Format = ColumnFormat & { type: NumberType };

/** The one to show first, and the count of views last. */
function formatsOf({ fields, isWide, isDeep }: Target, old: Attribute | undefined): Format[] {
  const formats: Format[] = fields
    ?.flatMap((name) => [name, `${name}_spread`])
    .map((name) => ({ name, type: isWide ? 'float64' : 'float32', components: 1 })) ?? [
    { name: COLOR, type: isDeep || (old && fullBrightness(old) > 255) ? 'uint16' : 'uint8', components: 3 },
  ];
  return [...formats, { name: viewsName(formats[0].name), type: 'uint16', components: 1 }];
}

async function copyColors(job: Job, old: Attribute, first: number, into: NumberArray): Promise<void> {
  const kept = asNumbers(old.type, (await readColumn(job.store, old, first, into.length / 3)).bytes);
  if (kept instanceof Uint8Array && into instanceof Uint8Array && old.components === 3) return into.set(kept);
  const full = into instanceof Uint8Array ? 255 : 65_535;
  const gain = full / fullBrightness(old);
  for (let from = 0, to = 0; to < into.length; from += old.components)
    for (let c = 0; c < 3; c++) into[to++] = Math.min(full, (gain * kept[from + c] + 0.5) | 0);
}

/** The words that each run's records take together. */
function runSizes({ count }: Chunk, segments: LoggedViews[]): number[] {
  return Array.from({ length: Math.ceil(count / PLACED_POINTS) }, (_, run) =>
    segments.reduce((sum, { starts }) => sum + starts[run + 1] - starts[run], 0),
  );
}

/** Reads the records of some chunks into `words`, and gives their runs each time that it is full. */
async function* loadRuns(job: Job, log: ViewLog, chunks: Chunk[], words: Int32Array): AsyncGenerator<BlendRun[]> {
  let runs: BlendRun[] = [];
  let used = 0;
  for (const chunk of chunks) {
    const segments = log.segments.get(chunk.first) ?? [];
    const sizes = runSizes(chunk, segments);
    for (let first = 0, end = 0; first < sizes.length; first = end) {
      for (let room = words.length - used; end < sizes.length && sizes[end] <= room; ) room -= sizes[end++];
      const loaded = sizes.slice(first, end).map(
        (_, at): BlendRun => ({
          firstPoint: chunk.first - chunks[0].first + PLACED_POINTS * (first + at),
          records: [],
        }),
      );
      for (const { shift, starts } of segments) {
        const size = starts[end] - starts[first];
        if (size > 0) await job.store.read(log.blob, 4 * (shift + starts[first]), words.subarray(used, used + size));
        for (let run = first; run < end; run++)
          if (starts[run] < starts[run + 1]) loaded[run - first].records.push(used + starts[run] - starts[first]);
        used += size;
      }
      runs.push(...loaded.filter(({ records }) => records.length > 0));
      if (end === sizes.length) break;
      yield runs;
      [runs, used] = [[], 0];
    }
  }
  yield runs;
}

/**
 * Blends the log's views into attributes, on all cores. A point that no photo sees keeps the colour that it had, or is
 * black; its fields are NaN.
 */
export async function blendColumns(
  job: Job,
  cloud: CloudData,
  log: ViewLog,
  rules: Pick<Blending, 'target' | 'curves' | 'tolerances'>,
): Promise<{ attributes: Attribute[]; colored: number }> {
  const { fields } = rules.target;
  const old = cloud.attributes.find(({ name, components }) => !fields && name === COLOR && components >= 3);
  const formats = formatsOf(rules.target, old);
  const pointBytes = formats.reduce((sum, format) => sum + elementBytes(format), 0);
  await job.store.needRoom(cloud.pointCount * pointBytes);
  const groupSize = Math.max(1, Math.floor(Math.min(GROUP_BYTES, 4 * stagedWords(job)) / pointBytes / CHUNK_POINTS));
  const groupPoints = Math.min(cloud.pointCount, groupSize * CHUNK_POINTS);
  const arrays = formats.map(({ type, components }) =>
    asNumbers(type, sharedArray(Uint8Array, SCALAR_BYTES[type] * components * groupPoints)),
  );
  const outputs = [];
  for (const format of formats)
    outputs.push({ format, writer: await BlobWriter.create(job.store), tracker: new RangeTracker() });
  const largestRun = cloud.chunks.reduce(
    (most, chunk) => Math.max(most, ...runSizes(chunk, log.segments.get(chunk.first) ?? [])),
    0,
  );
  const words = sharedArray(Int32Array, Math.max(largestRun, stagedWords(job)));

  let colored = 0;
  for (let index = 0; index < cloud.chunks.length; index += groupSize) {
    const done = index / cloud.chunks.length;
    await job.advance('Blending', done);
    const chunks = cloud.chunks.slice(index, index + groupSize);
    const count = chunks.reduce((sum, chunk) => sum + chunk.count, 0);
    const all = arrays.map((array, at) => array.subarray(0, formats[at].components * count));
    const [columns, viewCounts] = [all.slice(0, -1), all[all.length - 1].fill(0) as Uint16Array];
    for (const column of columns) column.fill(fields ? Number.NaN : 0);
    if (old) await copyColors(job, old, chunks[0].first, columns[0]);
    for await (const runs of loadRuns(job, log, chunks, words)) {
      const blending = { ...rules, runs, words, columns, viewCounts };
      const options = { stage: 'Blending', progress: [done, done] satisfies [number, number], grain: 8 };
      for (const seen of await parallelFor(job, BLEND_VIEWS, runs.length, blending, options)) colored += seen;
    }
    for (const [at, { writer, tracker }] of outputs.entries()) {
      tracker.add(all[at]);
      await writer.append(all[at]);
    }
  }
  const attributes = outputs.map(({ format, writer, tracker }): Attribute => {
    // Dark 16-bit colours would otherwise be taken for 8-bit ones.
    const range: [number, number] = format.name === COLOR && format.type === 'uint16' ? [0, 65_535] : tracker.range;
    return { ...format, values: writer.ref, range };
  });
  return { attributes, colored };
}
