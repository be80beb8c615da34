import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, bytesOf, MEGABYTE } from '../../core/scalars.ts';
import { counted } from '../../core/wording.ts';
import { RangeTracker } from '../../geometry/attribute.ts';
import { transposed } from '../../geometry/camera.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { type CloudScan, type ScannerPose, scanIndexOf } from '../../geometry/cloud/scans.ts';
import { coordinateSystemText, isInDegrees } from '../../geometry/coordinate-system.ts';
import { extractColumn, type Records } from '../../geometry/records.ts';
import { vec3 } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import { joinBytes } from '../io/files.ts';
import { recordsInSourceOrder } from '../io/source-order.ts';
import { PAGE_BYTES, PageWriter } from './page-writer.ts';
import { HEADER_BYTES, MAX_XML_BYTES } from './pages.ts';
import { type ChannelPlan, planChannels } from './plan-channels.ts';
import { INTENSITY, INTENSITY_STATE, NORMALS } from './scan-layout.ts';
import { posedAxes } from './scan-records.ts';
import { SectionWriter } from './section-writer.ts';
import { type WrittenScan, xmlOfScans } from './write-xml.ts';

type CountedScan = CloudScan & { count: number };

/** Each scan's points go in its scanner's own axes, under its pose, in the order of their source. */
export async function writeE57(job: Job, cloud: CloudData, { sink, crs, units = 'm' }: Destination): Promise<void> {
  if (isInDegrees(crs, cloud.bounds))
    throw new InputError('E57 holds metres, and the cloud is in degrees; reproject it first');
  if (units !== 'm' && units !== 'unknown')
    job.warn(`the coordinates stay in ${units}, and some programs take every E57 file to be in metres`);
  const scans = await scansWithPoints(job, cloud);
  const plan = planChannels(job, cloud, scans.length);
  const pages = new PageWriter(sink);
  await pages.append(new Uint8Array(HEADER_BYTES));

  const written: WrittenScan[] = [];
  let current: ScanWriter | undefined;
  for await (const { bytes, count } of recordsInSourceOrder(job, cloud, plan.stride, plan.outputs)) {
    for (let at = 0; at < count; ) {
      current ??= new ScanWriter(pages, plan, scans[written.length]);
      const taken = Math.min(count - at, current.left);
      await current.add({ bytes: bytes.subarray(at * plan.stride), count: taken });
      at += taken;
      if (current.left > 0) continue;
      written.push(current.result);
      current = undefined;
    }
  }

  const system = crs ? coordinateSystemText(crs) : '';
  const xml = new TextEncoder().encode(xmlOfScans(plan, written, system, pages.digest));
  if (xml.length > MAX_XML_BYTES)
    throw new InputError(`${counted(scans.length, 'scan')} take over ${MAX_XML_BYTES / MEGABYTE} MB of XML, the limit`);
  const xmlOffset = pages.physical();
  await pages.append(xml);
  await pages.finish((size) =>
    joinBytes([
      new TextEncoder().encode('ASTM-E57'),
      bytesOf(Uint32Array.of(1, 0)),
      bytesOf(BigUint64Array.from([size, xmlOffset, xml.length, PAGE_BYTES], BigInt)),
    ]),
  );
}

async function scansWithPoints(job: Job, cloud: CloudData): Promise<CountedScan[]> {
  const scans = (cloud.scans ?? [{ first: 0 }]).map((scan) => ({ ...scan, count: 0 }));
  for (const chunk of cloud.chunks) {
    await job.advance('Counting scans', chunk.first / cloud.pointCount);
    const indices = new Uint32Array(chunk.count);
    await job.store.read(cloud.sourceIndices.blob, 4 * chunk.first, indices);
    for (let i = 0; i < indices.length; i++) scans[scanIndexOf(scans, indices[i])].count++;
  }
  return scans.filter(({ count }) => count > 0);
}

class ScanWriter {
  /** How many points are still to come. */
  left: number;
  private readonly section: SectionWriter;
  private readonly extents = [0, 1, 2].map(() => new RangeTracker());

  constructor(
    pages: PageWriter,
    private readonly plan: ChannelPlan,
    private readonly scan: CountedScan,
  ) {
    this.left = scan.count;
    this.section = new SectionWriter(pages, plan.channels, scan.count);
  }

  get result(): WrittenScan {
    const end = (side: number, axis: number): number =>
      this.extents[axis].range[side] * this.plan.channels[axis].scale + this.plan.channels[axis].offset;
    const bounds = { min: vec3((axis) => end(0, axis)), max: vec3((axis) => end(1, axis)) };
    return { ...this.scan, fileOffset: this.section.fileOffset, bounds };
  }

  async add(records: Records): Promise<void> {
    const { outputs, stride, channels, intensityLimits } = this.plan;
    const placeOf = (wanted: string): number => channels.findIndex(({ name }) => name === wanted);
    const values: Float64Array[] = outputs.flatMap(({ field }) =>
      field.offsets.map((offset) => {
        const { bytes } = extractColumn(records, stride, { ...field, components: 1, offsets: [offset] });
        return new Float64Array(asNumbers(field.type, bytes));
      }),
    );
    if (this.scan.pose) intoScannerAxes(values, this.scan.pose, placeOf(NORMALS[0]));
    if (intensityLimits && placeOf(INTENSITY_STATE) >= 0)
      values.push(takeMissing(values[placeOf(INTENSITY)], intensityLimits[0]));
    for (const [axis, extent] of this.extents.entries()) extent.add(values[axis]);
    this.left -= records.count;
    await this.section.add(values);
  }
}

/** The coordinates are the first three of `values`, and any normals the three from `normalsAt`. */
function intoScannerAxes(values: Float64Array[], { rotation, position }: ScannerPose, normalsAt: number): void {
  for (const [axis, shift] of position.entries()) {
    const along = values[axis];
    for (let i = 0; i < along.length; i++) along[i] -= shift;
  }
  const back: ScannerPose = { rotation: transposed(rotation), position: [0, 0, 0] };
  for (const at of normalsAt < 0 ? [0] : [0, normalsAt])
    values.splice(at, 3, ...posedAxes(values.slice(at, at + 3), back));
}

/** Puts `filler` in place of the values that are not finite, and returns 1 for each of those. */
function takeMissing(values: Float64Array, filler: number): Float64Array {
  const states = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    if (Number.isFinite(values[i])) continue;
    states[i] = 1;
    values[i] = filler;
  }
  return states;
}
