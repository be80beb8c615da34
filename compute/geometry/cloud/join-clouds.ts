import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, isFloat } from '../../core/scalars.ts';
import { type BlobRef, BlobWriter } from '../../core/store.ts';
import { listed } from '../../core/wording.ts';
import { type Attribute, elementBytes, fullBrightness, RangeTracker, readColumn } from '../attribute.ts';
import { unionOf } from '../bounds.ts';
import { checkCloudSize } from './build-cloud.ts';
import type { Chunk, CloudData } from './cloud.ts';
import { commonAttributes, commonCoordinates, commonGrid, type JoinedColumn } from './common-formats.ts';
import { convertColumn } from './convert-column.ts';
import { leadingMetadata, withCommonAngles, withCommonTimes } from './join-las.ts';
import { RETURN_COUNT, RETURN_NUMBER } from './las-metadata.ts';
import { joinedScans } from './scans.ts';

const RUN_BYTES = 2 ** 20;

/**
 * One cloud of all the points, in new blobs but for the LAS records. Its source order is each cloud's in turn.
 * Chunks are kept as they are, so nothing is sorted again.
 */
export async function joinClouds(job: Job, all: readonly CloudData[]): Promise<CloudData> {
  if (all.length === 0) throw new InputError('there are no clouds to join');
  const filled = all.filter(({ pointCount }) => pointCount > 0);
  if (filled.length < 2) return filled[0] ?? all[0];
  const las = leadingMetadata(filled);
  const clouds = await withCommonTimes(job, filled, las);

  const chunks: Chunk[] = [];
  let pointCount = 0;
  for (const cloud of clouds) {
    for (const chunk of cloud.chunks) chunks.push({ ...chunk, first: pointCount + chunk.first });
    pointCount += cloud.pointCount;
  }
  checkCloudSize(pointCount);
  const bounds = unionOf(chunks);
  const parts = clouds.map(({ coordinates }) => coordinates);
  const columns = [{ format: commonCoordinates(parts, bounds), parts }, ...withCommonAngles(commonAttributes(clouds))];
  warnOfMissingAttributes(job, columns);
  const totalBytes = pointCount * columns.reduce((sum, { format }) => sum + elementBytes(format), 16);
  await job.store.needRoom(totalBytes);

  const joiner = new Joiner(job, clouds, totalBytes);
  const joined: Attribute[] = [];
  for (const column of columns) joined.push(await joiner.column(column));
  const sourceGrid = joined[0].scaling ? undefined : commonGrid(parts);
  const { sourceIndices, starts } = await joiner.sourceIndices();
  const scans = clouds.map((cloud) => cloud.scans);
  return {
    kind: 'cloud',
    pointCount,
    bounds,
    chunks,
    positions: await joiner.blobs(clouds.map(({ positions }) => positions)),
    coordinates: { ...joined[0], ...(sourceGrid && { sourceGrid }) },
    sourceIndices,
    blockBounds: await joiner.blobs(clouds.map(({ blockBounds }) => blockBounds)),
    attributes: joined.slice(1),
    ...(las && { las }),
    ...(scans.some(Boolean) && { scans: joinedScans(scans, starts) }),
  };
}

function warnOfMissingAttributes(job: Job, columns: JoinedColumn[]): void {
  for (const [word, filler] of Object.entries({ zero: 0, NaN: Number.NaN })) {
    const names = columns
      .filter(({ parts }) => parts.includes(undefined))
      .filter((column) => Object.is(fillerOf(column), filler))
      .map(({ format }) => format.name);
    if (names.length > 0) job.warn(`not every cloud has ${listed(names, 'and')}; the missing values are ${word}`);
  }
}

function fillerOf({ format, brightness }: JoinedColumn): number {
  // A point that says nothing of returns is its pulse's only one.
  if (format.name === RETURN_NUMBER || format.name === RETURN_COUNT) return 1;
  return isFloat(format.type) && brightness === undefined ? Number.NaN : 0;
}

class Joiner {
  private written = 0;

  constructor(
    private readonly job: Job,
    private readonly clouds: readonly CloudData[],
    private readonly totalBytes: number,
  ) {}

  async column(column: JoinedColumn): Promise<Attribute> {
    const { format, parts, brightness } = column;
    const writer = await BlobWriter.create(this.job.store);
    const tracker = new RangeTracker();
    const run = Math.ceil(RUN_BYTES / elementBytes(format));
    for (const [index, part] of parts.entries()) {
      const { pointCount } = this.clouds[index];
      for (let first = 0; first < pointCount; first += run) {
        const count = Math.min(run, pointCount - first);
        let bytes: Uint8Array;
        if (part) {
          const gain = brightness ? brightness / fullBrightness(part) : 1;
          bytes = convertColumn(await readColumn(this.job.store, part, first, count), format, gain, brightness);
        } else {
          bytes = new Uint8Array(count * elementBytes(format));
          asNumbers(format.type, bytes).fill(fillerOf(column));
        }
        tracker.add(asNumbers(format.type, bytes));
        await this.append(writer, bytes);
      }
    }
    return { ...format, values: writer.ref, range: tracker.range };
  }

  async blobs(refs: BlobRef[]): Promise<BlobRef> {
    const writer = await BlobWriter.create(this.job.store);
    for (const ref of refs) for await (const words of this.wordsOf(ref)) await this.append(writer, words);
    return writer.ref;
  }

  /** `starts` has each cloud's first index, and then the end of the last one's. */
  async sourceIndices(): Promise<{ sourceIndices: BlobRef; starts: number[] }> {
    const writer = await BlobWriter.create(this.job.store);
    // A cloud that has lost points has gaps in its indices, so the next starts after its greatest.
    let end = 0;
    const starts = [0];
    for (const { sourceIndices } of this.clouds) {
      const start = end;
      for await (const indices of this.wordsOf(sourceIndices)) {
        for (let i = 0; i < indices.length; i++) {
          end = Math.max(end, start + indices[i] + 1);
          indices[i] += start;
        }
        checkCloudSize(end);
        await this.append(writer, indices);
      }
      starts.push(end);
    }
    return { sourceIndices: writer.ref, starts };
  }

  private async *wordsOf({ blob, bytes }: BlobRef): AsyncGenerator<Uint32Array> {
    for (let at = 0; at < bytes; at += RUN_BYTES) {
      const words = new Uint32Array(Math.min(RUN_BYTES, bytes - at) / 4);
      await this.job.store.read(blob, at, words);
      yield words;
    }
  }

  private async append(writer: BlobWriter, values: ArrayBufferView): Promise<void> {
    await writer.append(values);
    this.written += values.byteLength;
    await this.job.advance('Joining', this.written / this.totalBytes);
  }
}
