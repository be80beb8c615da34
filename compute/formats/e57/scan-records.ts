import { bytesOf, isFloat, newNumbers, scalarLimits } from '../../core/scalars.ts';
import { COLOR, NORMAL } from '../../geometry/attribute.ts';
import type { ScannerPose } from '../../geometry/cloud/scans.ts';
import { insertColumn, type Records } from '../../geometry/records.ts';
import { gather } from '../../geometry/reorder.ts';
import type { Values } from './packets.ts';
import {
  CARTESIAN,
  CARTESIAN_STATE,
  channelsNamed,
  colorLimitsOf,
  INTENSITY,
  INTENSITY_STATE,
  intensityLimitsOf,
  NORMALS,
  SCAN,
  type ScanField,
  type ScanLayout,
  SPHERICAL,
  SPHERICAL_STATE,
} from './scan-layout.ts';
import { COLORS, type E57Scan } from './scans.ts';

/** The records of the valid points among `values`, which are overwritten. Scans are numbered from 1. */
export function recordsOfScan(layout: ScanLayout, scan: E57Scan, scanNumber: number, values: Values): Records {
  const { count } = values;
  const { stride, coordinates } = layout;
  const records = { bytes: new Uint8Array(count * stride), count };
  const stored = (names: string[]): Float64Array[] | undefined =>
    channelsNamed(scan, names)?.map((place) => values.channels[place]);
  const scaled = (names: string[]): Float64Array[] | undefined =>
    channelsNamed(scan, names)?.map((place) =>
      rescale(values.channels[place], scan.channels[place].scale, scan.channels[place].offset),
    );
  const put = (field: ScanField, components: Float64Array[]): void => {
    for (const [c, component] of components.entries()) {
      const typed = newNumbers(field.type, count);
      typed.set(component);
      insertColumn(records, stride, { ...field, components: 1, offsets: [field.offsets[c]] }, bytesOf(typed));
    }
  };

  const cartesian = coordinates.scaling ? stored(CARTESIAN) : scaled(CARTESIAN);
  put(coordinates, posedAxes(cartesian ?? fromSpherical(scaled(SPHERICAL) ?? []), scan.pose));
  for (const field of layout.fields) {
    if (field.channel) {
      const missing = isFloat(field.type) ? Number.NaN : 0;
      const [column] = scaled([field.channel]) ?? [new Float64Array(count).fill(missing)];
      const limits = field.isFraction && intensityLimitsOf(scan);
      if (limits) toFractions(column, limits);
      const [states] = (field.channel === INTENSITY && stored([INTENSITY_STATE])) || [];
      if (states) for (let i = 0; i < count; i++) if (states[i] !== 0) column[i] = missing;
      put(field, [column]);
    } else if (field.name === SCAN) {
      put(field, [new Float64Array(count).fill(scanNumber)]);
    } else if (field.name === NORMAL) {
      const normals = scaled(NORMALS);
      if (normals) put(field, posedAxes(normals, scan.pose && { ...scan.pose, position: [0, 0, 0] }));
    } else if (field.name === COLOR) {
      const places = channelsNamed(scan, COLORS) ?? [];
      const brightest = scalarLimits(field.type)[1];
      put(
        field,
        (scaled(COLORS) ?? []).map((band, c) =>
          stretched(band, colorLimitsOf(scan, scan.channels[places[c]]), brightest),
        ),
      );
    }
  }

  const [states] = stored([cartesian ? CARTESIAN_STATE : SPHERICAL_STATE]) ?? [];
  if (!states) return records;
  const valid = new Uint32Array(count);
  let kept = 0;
  for (let i = 0; i < count; i++) if (states[i] === 0) valid[kept++] = i;
  return kept === count ? records : { bytes: gather(records.bytes, stride, valid.subarray(0, kept)), count: kept };
}

function rescale(values: Float64Array, scale: number, offset: number): Float64Array {
  if (scale !== 1 || offset !== 0) for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + offset;
  return values;
}

function toFractions(values: Float64Array, [least, greatest]: [number, number]): void {
  for (let i = 0; i < values.length; i++)
    values[i] = Math.min(1, Math.max(0, (values[i] - least) / (greatest - least)));
}

function stretched(band: Float64Array, [black, full]: [number, number], brightest: number): Float64Array {
  const gain = brightest / (full - black);
  for (let i = 0; i < band.length; i++) band[i] = Math.min(brightest, Math.max(0, (band[i] - black) * gain + 0.5));
  return band;
}

function fromSpherical(axes: Float64Array[]): Float64Array[] {
  const [x, y, z] = axes;
  for (let i = 0; i < x.length; i++) {
    const range = x[i];
    const azimuth = y[i];
    const level = range * Math.cos(z[i]);
    x[i] = level * Math.cos(azimuth);
    y[i] = level * Math.sin(azimuth);
    z[i] = range * Math.sin(z[i]);
  }
  return axes;
}

export function posedAxes(axes: Float64Array[], pose: ScannerPose | undefined): Float64Array[] {
  if (!pose) return axes;
  const [xs, ys, zs] = axes;
  return pose.rotation.map(([a, b, c], axis) => {
    const shift = pose.position[axis];
    const result = new Float64Array(xs.length);
    for (let i = 0; i < result.length; i++) result[i] = a * xs[i] + b * ys[i] + c * zs[i] + shift;
    return result;
  });
}
