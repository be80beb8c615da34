import type { Job } from '../../core/job.ts';
import { dataViewOf } from '../../core/scalars.ts';
import { centreOf, sizeOf } from '../../geometry/bounds.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Frame } from '../../geometry/frame.ts';
import { vec3 } from '../../geometry/vector.ts';
import { registered } from '../georeference/registered.ts';
import { joinBytes } from '../io/files.ts';
import { AT, HEADER_BYTES, type LasHeader, writeTextField } from './header.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from './point-formats.ts';
import { encodeProjectionRecord } from './projection.ts';

const WKT_ENCODING = 16;

/** The header and records of a LAS 1.4 file, for a cloud that came from another format. */
export function newHead(
  job: Job,
  { bounds }: CloudData,
  pointFormat: number,
  { crs, units }: Partial<Frame>,
): Uint8Array {
  const projection = crs && encodeProjectionRecord(crs, bounds, units);
  if (crs && !projection) job.warn(`LAS cannot hold the coordinate system ${crs.name}; PLY can`);
  const bytes = joinBytes([new Uint8Array(HEADER_BYTES), ...(projection ? [projection] : [])]);
  const view = dataViewOf(bytes);
  const usesKeys = crs ? !registered(crs).wkt : pointFormat < FIRST_EXTENDED_FORMAT;
  writeTextField(bytes, 0, 4, 'LASF');
  view.setUint16(AT.globalEncoding, usesKeys ? 0 : WKT_ENCODING, true);
  bytes.set([1, 4], AT.versionMajor);
  view.setUint16(AT.headerBytes, HEADER_BYTES, true);
  view.setUint32(AT.pointOffset, bytes.length, true);
  view.setUint32(AT.recordCount, projection ? 1 : 0, true);
  bytes[AT.pointFormat] = pointFormat;
  view.setUint16(AT.stride, POINT_FORMATS[pointFormat].bytes, true);
  return bytes;
}

/** The cloud's own grid, or else the finest decimal one on which it fits in 32-bit integers with room to spare. */
export function gridOf(job: Job, { coordinates, bounds }: CloudData): Pick<LasHeader, 'scale' | 'offset'> {
  const { type, scaling } = coordinates;
  if (type === 'int32' && scaling) {
    return { scale: vec3((axis) => scaling.scale[axis]), offset: vec3((axis) => scaling.offset[axis]) };
  }
  const box = bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const size = sizeOf(box);
  const powerFor = (extent: number): number => Math.max(-9, Math.ceil(Math.log10(extent / 2 ** 30)));
  // Heights are fitted apart: beside degrees of longitude they are large.
  const powers = vec3((axis) => powerFor(axis < 2 ? Math.max(size[0], size[1]) : Math.max(...size)));
  const scale = vec3((axis) => Number(`1e${powers[axis]}`));
  if (scale[2] > 0.001)
    job.warn(`LAS rounds the coordinates of a cloud this wide to steps of ${scale[2]}; PLY keeps them`);
  if (Math.max(...size) > 0 && Math.max(...size) < 1e6 * scale[0])
    job.warn(`LAS rounds the coordinates of a cloud this small to steps of ${scale[0]}; PLY keeps them`);
  const offset = vec3((axis) => {
    const roundness = Number(`1e${powers[axis] + 8}`);
    return Math.round(centreOf(box)[axis] / roundness) * roundness;
  });
  return { scale, offset };
}
