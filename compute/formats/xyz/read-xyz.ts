import type { Job } from '../../core/job.ts';
import { bytesOf, type NumberType } from '../../core/scalars.ts';
import type { BlobRef } from '../../core/store.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import { type Attribute, COLOR, NORMAL } from '../../geometry/attribute.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData, PointOrder } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns } from '../../geometry/cloud/from-columns.ts';
import { retyped, smallestWholeType } from '../../geometry/cloud/retype.ts';
import { isInDegrees, LONGITUDE_LATITUDE } from '../../geometry/coordinate-system.ts';
import type { Records } from '../../geometry/records.ts';
import type { Place, Reading } from '../format.ts';
import { type ByteSource, cutShort, sourceOfBytes } from '../io/files.ts';
import { extensionOf, withoutGzipExtension } from '../io/paths.ts';
import { BATCH_BYTES } from '../io/record-stream.ts';
import { spreadLines } from '../io/spread.ts';
import { CellScanner, isSummary } from '../text/cell-scanner.ts';
import { numberInCell, splitCells } from '../text/cells.ts';
import { hasGeographicNames } from './column-names.ts';
import { plainBlocks, SHARED_BLOCK_BYTES } from './plain-blocks.ts';
import { type ColumnPlan, planColumns } from './plan-columns.ts';
import { COMMENT, sniffTable, type Table } from './sniff-table.ts';

/** PTS gives the number of points on a line before each scan. */
const COUNT_LINE = /^\s*(\d+)[\s,;]*$/;

/** Reads XYZ, CSV, PTS and any other table of points. */
export async function readXyz(job: Job, source: ByteSource, { path, pointOrder }: Place): Promise<Reading> {
  const table = await sniffTable(source);
  const rows = new RowReader(job, source, table);
  const cloud = await rows.toCloud(pointOrder);
  const { promised, count } = rows;
  if (promised > count && extensionOf(withoutGzipExtension(path)) === 'pts') {
    throw cutShort(`it promises ${counted(promised, 'point')}, but holds ${grouped(count)}`);
  }
  if (promised > 0 && promised !== count)
    job.warn(`the file gives its count as ${grouped(promised)}, but holds ${counted(count, 'point')}`);
  const isGeographic = table.names && hasGeographicNames(table.names) && isInDegrees(LONGITUDE_LATITUDE, cloud.bounds);
  return { data: cloud, crs: isGeographic ? LONGITUDE_LATITUDE : undefined };
}

export async function previewXyz(job: Job, source: ByteSource, wanted: number): Promise<CloudData> {
  const table = await sniffTable(source);
  return new RowReader(job, sourceOfBytes((await spreadLines(source, 0, wanted)).bytes), table).toCloud();
}

class RowReader {
  count = 0;
  /** The sum of the file's count lines. */
  promised = 0;
  private readonly scanner: CellScanner;
  private readonly plan: ColumnPlan;
  private readonly parsed: ReturnType<typeof plainBlocks>;
  /** Values in a record. */
  private readonly width: number;
  private readonly axes: number[];
  /** For each slot, whether it has met a value that no integer holds. */
  private readonly hasFractions: Uint8Array;
  private readonly oddLines = { text: { count: 0, first: 0 }, long: { count: 0, first: 0 } };

  constructor(
    private readonly job: Job,
    private readonly source: ByteSource,
    private readonly table: Table,
  ) {
    this.plan = planColumns(job, table);
    this.parsed = plainBlocks(job, source, table, this.plan.slots);
    this.scanner = new CellScanner(source, table, this.parsed && SHARED_BLOCK_BYTES);
    this.width = Math.max(...this.plan.slots) + 1;
    this.axes = [0, 1, 2].map((slot) => this.plan.slots.indexOf(slot));
    this.hasFractions = new Uint8Array(this.width);
    for (const line of table.preamble) this.promised += Number(COUNT_LINE.exec(line)?.[1] ?? 0);
  }

  async toCloud(pointOrder?: PointOrder): Promise<CloudData> {
    const { job, plan, oddLines } = this;
    const count = Math.ceil(this.source.size / this.table.meanLineBytes);
    const cloud = await buildCloud(job, layoutOfColumns(plan.formats), this.batches(), { count, pointOrder });
    const where = ({ count, first }: typeof oddLines.text): string =>
      `${counted(count, 'line')} (${count > 1 ? 'the first is ' : ''}line ${grouped(first)})`;
    if (oddLines.text.count > 0) job.warn(`passed over ${where(oddLines.text)} with no coordinates`);
    if (oddLines.long.count > 0) job.warn(`ignored values in further columns on ${where(oddLines.long)}`);

    const attributes: Attribute[] = [];
    let slot = 3;
    for (const attribute of cloud.attributes) {
      const { name, components, range } = attribute;
      const isWhole = !this.hasFractions.subarray(slot, slot + components).includes(1);
      // Colours of only 0 and 1 are fractions too.
      const isSingle = name === NORMAL || (name === COLOR && (!isWhole || range[1] === 1));
      const type: NumberType | undefined = isSingle ? 'float32' : isWhole ? smallestWholeType(range) : undefined;
      attributes.push(type ? await retyped(job, attribute, { name, type, components }) : attribute);
      slot += components;
    }
    return { ...cloud, attributes };
  }

  private async *batches(): AsyncGenerator<Records> {
    const { scanner, width } = this;
    const values = new Float64Array(width * Math.ceil(BATCH_BYTES / 8 / width));
    try {
      while (await scanner.nextBlock()) {
        await this.job.advance('Reading', scanner.fraction);
        const parsed: BlobRef | null | undefined = (await this.parsed?.next())?.value;
        // A line before the first row may look like one.
        if (parsed && scanner.line + 1 >= this.table.firstLine) yield* this.batchesIn(parsed, values);
        else
          for (let filled = this.fill(values); filled > 0; filled = this.fill(values))
            yield this.recordsOf(values.subarray(0, filled));
        if (parsed) await this.job.store.remove(parsed.blob);
      }
    } finally {
      await this.parsed?.return(null);
    }
  }

  private async *batchesIn({ blob, bytes }: BlobRef, values: Float64Array): AsyncGenerator<Records> {
    this.scanner.line += bytes / 8 / this.width;
    for (let offset = 0; offset < bytes; offset += values.byteLength) {
      const run = values.subarray(0, (bytes - offset) / 8);
      await this.job.store.read(blob, offset, run);
      yield this.recordsOf(run);
    }
  }

  /** Reads rows until the values are full or the block ends, and says how far they are filled. */
  private fill(values: Float64Array): number {
    const { scanner, width } = this;
    const { slots } = this.plan;
    let at = 0;
    while (at < values.length && scanner.nextLine()) {
      if (scanner.line < this.table.firstLine) continue;
      if (scanner.plainRow(slots, values, at) || this.unusualRow(values.subarray(at, at + width))) at += width;
    }
    return at;
  }

  private recordsOf(values: Float64Array): Records {
    const { width, hasFractions } = this;
    for (let slot = 3; slot < width; slot++) {
      for (let at = slot; at < values.length && !hasFractions[slot]; at += width) {
        if (!Number.isInteger(values[at])) hasFractions[slot] = 1;
      }
    }
    this.count += values.length / width;
    return { bytes: bytesOf(values), count: values.length / width };
  }

  /** False for a line that is not a point. */
  private unusualRow(record: Float64Array): boolean {
    const { scanner, table, axes } = this;
    const { slots, mayHoldText } = this.plan;
    const line = scanner.rawLine();
    const cells = splitCells(line.replace('\x1a', ''), table.separator);
    if (COMMENT.test(line) || cells.every((cell) => cell === '')) return false;
    const [, count] = COUNT_LINE.exec(line) ?? [];
    if (count && this.promised > 0 && !scanner.isAtEnd) {
      this.promised += Number(count);
      return false;
    }
    const values = cells.map((cell) => numberInCell(cell, table.decimalMark));
    const isNumber = (c: number): boolean => values[c] !== undefined && cells[c] !== '';
    const isText = (c: number): boolean => c < cells.length && values[c] === undefined;
    // Such as a second header, a total or a page number.
    const lacksCoordinates =
      cells.some((_, c) => isText(c)) &&
      axes.filter(isNumber).length < 2 &&
      !axes.some((c) => isText(c) && /^[-+]?\d/.test(cells[c]));
    if (lacksCoordinates || isSummary(cells[0])) {
      this.note('text');
      return false;
    }
    const needed = table.separator === ' ' ? slots.findLastIndex((slot) => slot >= 0) : Math.max(...axes);
    if (cells.length <= needed) throw scanner.unexpected('the line ends before all its values');
    for (const [c, slot] of slots.entries()) {
      if (slot < 0) continue;
      if (isText(c) && !mayHoldText.includes(c)) throw scanner.unexpected(`${quoted(cells[c])} is not a number`);
      record[slot] = values[c] ?? Number.NaN;
    }
    if (cells.some((_, c) => slots[c] === undefined && isNumber(c))) this.note('long');
    return true;
  }

  private note(kind: keyof RowReader['oddLines']): void {
    const lines = this.oddLines[kind];
    if (lines.count++ === 0) lines.first = this.scanner.line;
  }
}
