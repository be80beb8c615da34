import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { bytesOf } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { type Attribute, COLOR, NORMAL } from '../../geometry/attribute.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns } from '../../geometry/cloud/from-columns.ts';
import { retyped, smallestWholeType } from '../../geometry/cloud/retype.ts';
import type { CloudScan } from '../../geometry/cloud/scans.ts';
import type { Records } from '../../geometry/records.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { withScans } from '../io/with-scans.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { gridInWords, hasRowsAndColumns, readScanHeader, type ScanHeader } from './scan-header.ts';

const MAX_SCANS = 65_535;
const BATCH_POINTS = 32_768;
const USUAL_LINE_BYTES = 50;

/** Any scan may bring any of these, so all are read, and those that no scan had are dropped at the end. */
const LAYOUT = layoutOfColumns(
  Object.entries({ intensity: 1, [COLOR]: 3, [NORMAL]: 3, scan: 1, row_index: 1, column_index: 1 }).map(
    ([name, components]) => ({ name, type: 'float32', components }),
  ),
);
/** Places in a record, in float32 words. */
const [INTENSITY_AT, COLOR_AT, NORMAL_AT, SCAN_AT, ROW_AT, COLUMN_AT] = LAYOUT.fields.map(
  ({ offsets }) => offsets[0] / 4,
);
/** By the number of values on a line: x y z, then an intensity, a colour, both, or both and a normal. */
const FIELDS_OF_LINE: Record<number, string[] | undefined> = {
  3: [],
  4: ['intensity'],
  6: [COLOR],
  7: ['intensity', COLOR],
  10: ['intensity', COLOR, NORMAL],
};
const MAX_VALUES = 10;

/** All scans of Leica's text format as one cloud, each moved by its matrix. */
export async function readPtx(job: Job, source: ByteSource): Promise<CloudData> {
  const reader = new PointReader(job, new LineScanner(source));
  const cloud = await buildCloud(job, LAYOUT, reader.batches(), { count: Math.ceil(source.size / USUAL_LINE_BYTES) });
  if (reader.scans.length === 0) throw new InputError('the file holds no scan');
  const attributes: Attribute[] = [];
  for (const attribute of cloud.attributes) {
    const { name, components, range } = attribute;
    // Colours of only 0 and 1 are fractions too.
    const isWhole = name === COLOR ? !reader.hasFractionalColors && range[1] !== 1 : /scan|index/.test(name);
    const type = isWhole ? smallestWholeType(range) : undefined;
    if (!reader.fields.has(name)) await job.store.remove(attribute.values.blob);
    else attributes.push(type ? await retyped(job, attribute, { name, type, components }) : attribute);
  }
  return withScans({ ...cloud, attributes }, reader.scans);
}

class PointReader {
  readonly scans: CloudScan[] = [];
  /** The attributes that some point has. */
  readonly fields = new Set<string>();
  hasFractionalColors = false;
  private readonly values = new Float64Array(MAX_VALUES);
  private readonly doubles = new Float64Array((BATCH_POINTS * LAYOUT.stride) / 8);
  private readonly singles = new Float32Array(this.doubles.buffer);
  /** How many of the current scan's lines are read, and how many values the last point had. */
  private done = 0;
  private width = 0;

  constructor(
    private readonly job: Job,
    private readonly lines: LineScanner,
  ) {}

  async *batches(): AsyncGenerator<Records> {
    const { lines, scans, fields } = this;
    let first = 0;
    for (let header = await readScanHeader(lines); header; header = await readScanHeader(lines)) {
      if (scans.push({ first, ...(header.pose && { pose: header.pose }) }) > MAX_SCANS)
        throw new InputError(`the file has over ${grouped(MAX_SCANS)} scans, which is the limit`);
      if (scans.length > 1) fields.add('scan');
      if (hasRowsAndColumns(header)) fields.add('row_index').add('column_index');
      const total = header.columns * header.rows;
      for (this.done = 0; this.done < total; ) {
        await this.job.advance('Reading', lines.fraction);
        const count = this.fill(header, total);
        first += count;
        if (count > 0) yield { bytes: bytesOf(this.doubles).subarray(0, count * LAYOUT.stride), count };
        if (count < BATCH_POINTS && this.done < total && !(await lines.nextBlock()))
          throw cutShort(`scan ${scans.length} promises ${gridInWords(header)}, but holds ${grouped(this.done)}`);
      }
    }
  }

  /** Reads lines until the batch is full, or the block or the scan ends, and says how many points they gave. */
  private fill(header: ScanHeader, total: number): number {
    const { lines, values } = this;
    let count = 0;
    while (count < BATCH_POINTS && this.done < total && lines.nextLine()) {
      let width = 0;
      while (width < MAX_VALUES && lines.hasMore()) values[width++] = lines.number();
      if (width === 0) continue;
      if (width < 3) throw lines.unexpected(`the scan ends before its ${gridInWords(header)}`);
      // A ray that met nothing keeps its place in the grid as 0 0 0.
      if (values[0] !== 0 || values[1] !== 0 || values[2] !== 0) {
        if (width !== this.width || lines.hasMore()) this.changeWidth(width);
        this.store(header, count++);
      }
      this.done++;
    }
    return count;
  }

  private changeWidth(width: number): void {
    const { lines } = this;
    const names = lines.hasMore() ? undefined : FIELDS_OF_LINE[width];
    if (!names || (width < this.width && lines.isAtEnd))
      throw lines.unexpected('a point should have 3, 4, 6, 7 or 10 values');
    for (const name of names) this.fields.add(name);
    this.width = width;
  }

  private store(header: ScanHeader, index: number): void {
    const { values, doubles, singles, width } = this;
    const { matrix, shift, rows } = header;
    const at = (index * LAYOUT.stride) / 4;
    const colorFrom = width === 6 ? 3 : 4;
    for (let c = 0; c < 3; c++) {
      const row = matrix[c];
      doubles[at / 2 + c] = row[0] * values[0] + row[1] * values[1] + row[2] * values[2] + shift[c];
      const band = width >= 6 ? values[colorFrom + c] : 0;
      if (!Number.isInteger(band)) this.hasFractionalColors = true;
      singles[at + COLOR_AT + c] = band;
      singles[at + NORMAL_AT + c] = width === 10 ? row[0] * values[7] + row[1] * values[8] + row[2] * values[9] : 0;
    }
    singles[at + INTENSITY_AT] = width === 3 || width === 6 ? Number.NaN : values[3];
    singles[at + SCAN_AT] = this.scans.length;
    // The file goes up one column after another.
    singles[at + ROW_AT] = this.done % rows;
    singles[at + COLUMN_AT] = Math.floor(this.done / rows);
  }
}
