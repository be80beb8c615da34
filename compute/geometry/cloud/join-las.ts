// Makes clouds from LAS files of different versions and settings agree, so that one header can serve them all.
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import type { Attribute } from '../attribute.ts';
import type { CloudData, LasMetadata } from './cloud.ts';
import type { JoinedColumn } from './common-formats.ts';
import { GPS_TIME, SCAN_ANGLE, SCAN_ANGLE_RANK, SCAN_ANGLE_STEP, timeEpochOf } from './las-metadata.ts';

/** Photogrammetry leaves the field zero, and its header then says nothing about any time. */
function timesOf({ attributes }: CloudData): Attribute | undefined {
  return attributes.find(({ name, range }) => name === GPS_TIME && range.some((end) => end !== 0));
}

/** The header that the joined cloud keeps. One of a cloud with times comes first, since it says what they mean. */
export function leadingMetadata(clouds: readonly CloudData[]): LasMetadata | undefined {
  const rank = (cloud: CloudData): number =>
    2 * Number(timesOf(cloud) !== undefined) + Number(cloud.las?.hasSystem ?? false);
  return clouds.filter(({ las }) => las).sort((a, b) => rank(b) - rank(a))[0]?.las;
}

/** The clouds with their times counted as `leading` counts them, or with none if that cannot be. */
export async function withCommonTimes(job: Job, clouds: CloudData[], leading?: LasMetadata): Promise<CloudData[]> {
  if (!leading) return clouds;
  const epochOf = async ({ head }: LasMetadata): Promise<number | undefined> =>
    timeEpochOf(await getBlob(job.store, head, Uint8Array));
  const common = await epochOf(leading);
  const agreed: CloudData[] = [];
  for (const cloud of clouds) {
    const time = timesOf(cloud);
    const epoch = cloud.las && time ? await epochOf(cloud.las) : common;
    if (epoch === common) agreed.push(cloud);
    else if (epoch !== undefined && common !== undefined) {
      const scaling = { scale: [1], offset: [epoch - common] };
      agreed.push({ ...cloud, attributes: cloud.attributes.map((one) => (one === time ? { ...one, scaling } : one)) });
    } else {
      job.warn(`left out ${GPS_TIME}: some of the clouds have GPS week times, and others standard GPS times`);
      return clouds.map((one) => ({ ...one, attributes: one.attributes.filter(({ name }) => name !== GPS_TIME) }));
    }
  }
  return agreed;
}

/** Where some clouds have the older scan angle and the others the newer, one column of the newer holds both. */
export function withCommonAngles(columns: JoinedColumn[]): JoinedColumn[] {
  const [older, newer] = [SCAN_ANGLE_RANK, SCAN_ANGLE].map((name) =>
    columns.find(({ format }) => format.name === name),
  );
  if (older?.format.type !== 'int8' || newer?.format.type !== 'int16') return columns;
  if (older.parts.some((part, index) => part && newer.parts[index])) return columns;
  const inSteps = (part?: Attribute): Attribute | undefined =>
    part && { ...part, scaling: { scale: [1 / SCAN_ANGLE_STEP], offset: [0] } };
  const both = { ...newer, parts: newer.parts.map((part, index) => part ?? inSteps(older.parts[index])) };
  return columns.filter((column) => column !== older).map((column) => (column === newer ? both : column));
}
