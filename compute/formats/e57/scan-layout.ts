// One record layout for all of a file's scans, which may each have other fields.
import { InputError } from '../../core/errors.ts';
import type { NumberType } from '../../core/scalars.ts';
import { COLOR, type ColumnFormat, NORMAL, unusedName } from '../../geometry/attribute.ts';
import { smallestWholeType } from '../../geometry/cloud/retype.ts';
import { packFields, type RecordField, type RecordLayout } from '../../geometry/records.ts';
import { type Channel, COLORS, type E57Scan } from './scans.ts';

export const CARTESIAN = ['cartesianX', 'cartesianY', 'cartesianZ'];
export const SPHERICAL = ['sphericalRange', 'sphericalAzimuth', 'sphericalElevation'];
export const NORMALS = ['nor:normalX', 'nor:normalY', 'nor:normalZ'];
export const [CARTESIAN_STATE, SPHERICAL_STATE] = ['cartesianInvalidState', 'sphericalInvalidState'];
export const [INTENSITY, INTENSITY_STATE] = ['intensity', 'isIntensityInvalid'];
export const SCAN = 'scan';

export interface ScanField extends RecordField {
  type: NumberType;
  /** The channel that fills it, for a field that is a plain copy. */
  channel?: string;
  /** For intensities that become fractions of each scan's limits. */
  isFraction?: boolean;
}

export interface ScanLayout extends RecordLayout {
  fields: ScanField[];
}

type ScanFormat = Omit<ScanField, 'offsets'>;

/** The places of the named channels, if the scan has them all as numbers. */
export function channelsNamed({ channels }: E57Scan, names: string[]): number[] | undefined {
  const places = names.map((wanted) => channels.findIndex(({ name, kind }) => name === wanted && kind !== 'text'));
  return places.includes(-1) ? undefined : places;
}

/** Black and full brightness. A float's declared range is often just that of its type. */
export function colorLimitsOf(scan: E57Scan, { name, minimum, maximum, scale, offset }: Channel): [number, number] {
  const stated = scan.colorLimits[name] ?? scan.colorLimits[COLORS[0]];
  if (stated && stated[1] <= 65_535) return stated;
  const [black, full] = [minimum * scale + offset, maximum * scale + offset];
  return black >= 0 && full > black && full <= 65_535 ? [black, full] : [0, scale === 1 && full < 2 ** 32 ? 255 : 1];
}

/** Without stated limits, a short integer's declared range serves. A float's is often just that of its type. */
export function intensityLimitsOf(scan: E57Scan): [number, number] | undefined {
  if (scan.intensityLimits && scan.intensityLimits[1] - scan.intensityLimits[0] <= 2 ** 32) return scan.intensityLimits;
  const channel = scan.channels.find(({ name }) => name === INTENSITY);
  if (channel?.kind !== 'integer' || channel.bits < 1 || channel.bits > 16 || !(channel.scale > 0)) return undefined;
  return [channel.minimum * channel.scale + channel.offset, channel.maximum * channel.scale + channel.offset];
}

export function layoutOfScans(scans: E57Scan[]): ScanLayout {
  const formats: ScanFormat[] = [];
  const fullColors = scans.flatMap((scan) => {
    const places = channelsNamed(scan, COLORS);
    return places?.map((place) => colorLimitsOf(scan, scan.channels[place])[1]) ?? [];
  });
  if (fullColors.length > 0) {
    formats.push({ name: COLOR, type: fullColors.every((full) => full === 255) ? 'uint8' : 'uint16', components: 3 });
  }
  if (scans.some((scan) => channelsNamed(scan, NORMALS)))
    formats.push({ name: NORMAL, type: 'float32', components: 3 });
  if (scans.length > 1)
    formats.push({ name: SCAN, type: smallestWholeType([0, scans.length]) ?? 'float64', components: 1 });

  const others = new Map<string, Channel[]>();
  for (const scan of scans) {
    const groups = [CARTESIAN, SPHERICAL, COLORS, NORMALS, [CARTESIAN_STATE], [SPHERICAL_STATE], [INTENSITY_STATE]];
    const grouped = groups.flatMap((names) => channelsNamed(scan, names) ?? []);
    for (const [place, channel] of scan.channels.entries()) {
      if (grouped.includes(place) || channel.kind === 'text') continue;
      if (!others.get(channel.name)?.push(channel)) others.set(channel.name, [channel]);
    }
  }
  for (const [channel, all] of others) {
    const name = unusedName(
      channel
        .replace(/^\w+:/, '')
        .replace(/(?<=[a-z])[A-Z]/g, '_$&')
        .toLowerCase(),
      formats,
    );
    const type = typeFor(all);
    const isFraction = channel === INTENSITY && needsFractions(scans, type);
    formats.push({ name, type: isFraction ? 'float32' : type, components: 1, channel, isFraction });
  }
  const { fields, end } = packFields([coordinateFormat(scans), ...formats]);
  return { stride: end, coordinates: fields[0], fields: fields.slice(1) };
}

/** Whole intensities that span 16 bits are on the scale of LAS already, and stay as they are. */
function needsFractions(scans: E57Scan[], type: NumberType): boolean {
  const limits = scans.filter((scan) => channelsNamed(scan, [INTENSITY])).map(intensityLimitsOf);
  return limits.some(Boolean) && !(type === 'uint16' && limits.every((ends) => ends?.[0] === 0 && ends[1] === 65_535));
}

function typeFor(channels: Channel[]): NumberType {
  const isPlainInteger = ({ kind, scale, offset }: Channel): boolean =>
    kind === 'integer' && scale === 1 && offset === 0;
  if (channels.every(isPlainInteger)) {
    const least = channels.reduce((low, { minimum }) => Math.min(low, minimum), 0);
    return smallestWholeType([least, channels.reduce((high, { maximum }) => Math.max(high, maximum), 0)]) ?? 'float64';
  }
  return channels.every(({ kind, bits }) => bits <= (kind === 'float' ? 32 : 16)) ? 'float32' : 'float64';
}

/** The file's own integers or single floats where no pose moves them, and otherwise float64. */
function coordinateFormat(scans: E57Scan[]): ScanFormat {
  const plain = { name: 'position', type: 'float64', components: 3 } as const;
  const formats = scans.map((scan): ColumnFormat & ScanFormat => {
    const axes = channelsNamed(scan, CARTESIAN)?.map((place) => scan.channels[place]);
    if (!axes && !channelsNamed(scan, SPHERICAL)) throw new InputError('a scan has no coordinates');
    if (!axes || scan.pose) return plain;
    if (axes.every(({ kind, bits }) => kind === 'float' && bits === 32)) return { ...plain, type: 'float32' };
    const fits = ({ kind, minimum, maximum, scale, offset }: Channel): boolean =>
      kind === 'integer' && minimum >= -(2 ** 31) && maximum < 2 ** 31 && scale > 0 && scale + Math.abs(offset) < 1e12;
    if (!axes.every(fits)) return plain;
    return {
      ...plain,
      type: 'int32',
      scaling: { scale: axes.map(({ scale }) => scale), offset: axes.map(({ offset }) => offset) },
    };
  });
  return new Set(formats.map((format) => JSON.stringify(format))).size === 1 ? formats[0] : plain;
}
