// Which of E57's fields a cloud's columns are written as.
import type { Job } from '../../core/job.ts';
import { isFloat, isNumberType, type NumberType } from '../../core/scalars.ts';
import { listed } from '../../core/wording.ts';
import { type Attribute, fullBrightness, isColor, NORMAL, scaledRange, unusedName } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { packFields } from '../../geometry/records.ts';
import type { OutputField } from '../io/pack-records.ts';
import { CARTESIAN, INTENSITY, INTENSITY_STATE, NORMALS, SCAN } from './scan-layout.ts';
import { type Channel, COLORS, MAX_CHANNELS } from './scans.ts';

/** The prefix of fields that the standard has no name for. */
export const OWN_PREFIX = 'mw';
const INDICES: Record<string, string | undefined> = { row_index: 'rowIndex', column_index: 'columnIndex' };

export interface ChannelPlan {
  /** One for each component of each output, in order; then the intensity's state, if it has one. */
  channels: Channel[];
  /** The records that the channels are taken from. */
  outputs: OutputField[];
  stride: number;
  intensityLimits?: [number, number];
}

interface PlannedColumn {
  attribute: Attribute;
  channels: Channel[];
  type: NumberType;
  /** Whether the record holds the stored values, and not what they stand for. */
  isStored?: boolean;
  gain?: number;
}

export function planChannels(job: Job, cloud: CloudData, scanCount: number): ChannelPlan {
  const columns = [coordinateColumn(cloud)];
  const channels = [...columns[0].channels];
  const lost: string[] = [];
  for (const attribute of cloud.attributes) {
    // The scans themselves say which one a point is from.
    if (attribute.name === SCAN && scanCount > 1) continue;
    const column = columnOf(job, attribute, channels);
    if (!column || channels.length + column.channels.length >= MAX_CHANNELS) lost.push(attribute.name);
    else {
      columns.push(column);
      channels.push(...column.channels);
    }
  }
  if (lost.length > 0) job.warn(`E57 cannot hold ${listed(lost, 'and')}; PLY can`);

  const intensity = columns.find((column) => column.channels[0].name === INTENSITY);
  if (intensity && isFloat(intensity.type)) channels.push(integer(INTENSITY_STATE, [0, 1]));
  const { fields, end } = packFields(
    columns.map(({ attribute, type, channels, isStored }) => ({
      name: attribute.name,
      type,
      components: channels.length,
      scaling: isStored ? attribute.scaling : undefined,
    })),
  );
  return {
    channels,
    outputs: columns.map(({ attribute, gain }, index) => ({ attribute, field: fields[index], gain })),
    stride: end,
    intensityLimits: intensity && intensityLimitsOf(intensity.attribute),
  };
}

/** The cloud's own integers or single floats where no pose moves them, and otherwise float64. */
function coordinateColumn({ coordinates: attribute, scans, bounds }: CloudData): PlannedColumn {
  const { type, scaling } = attribute;
  const isPosed = scans?.some(({ pose }) => pose);
  if (!isPosed && type === 'int32' && bounds && scaling?.scale.every((step) => step > 0)) {
    const channels = CARTESIAN.map((name, axis) => {
      const [scale, offset] = [scaling.scale[axis], scaling.offset[axis]];
      const [least, greatest] = [bounds.min, bounds.max].map((end) => Math.round((end[axis] - offset) / scale));
      return { ...integer(name, [least, greatest]), scale, offset };
    });
    return { attribute, channels, type, isStored: true };
  }
  return floatColumn(attribute, CARTESIAN, !isPosed && type === 'float32' && !scaling);
}

function columnOf(job: Job, attribute: Attribute, taken: Channel[]): PlannedColumn | undefined {
  const { name, type, components, scaling, range } = attribute;
  if (name === NORMAL && components === 3) return floatColumn(attribute, NORMALS, true);
  if (isColor(attribute)) {
    if (components > 3) job.warn('E57 cannot hold the alpha of colours; PLY can');
    const full = fullBrightness(attribute);
    const brightest = full === 255 ? 255 : 65_535;
    const channels = COLORS.map((band) => integer(band, [0, brightest]));
    return { attribute, channels, type: brightest === 255 ? 'uint8' : 'uint16', gain: brightest / full };
  }
  if (components > 1) return undefined;
  const isWhole = isNumberType(type) && !isFloat(type) && !scaling;
  const standard = name === INTENSITY ? name : isWhole && Object.hasOwn(INDICES, name) && INDICES[name];
  const channel = standard || unusedName(`${OWN_PREFIX}:${name.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_')}`, taken);
  if (isWhole)
    return { attribute, channels: [integer(channel, name === INTENSITY ? intensityLimitsOf(attribute) : range)], type };
  if (!isNumberType(type) && Math.max(-range[0], range[1]) > Number.MAX_SAFE_INTEGER)
    job.warn(`${name} is written as doubles, so it is rounded`);
  return floatColumn(attribute, [channel], type === 'float32' && !scaling);
}

/** Fractions keep their zero and one, and LAS's 16 bits their range. */
function intensityLimitsOf(attribute: Attribute): [number, number] {
  const [least, greatest] = scaledRange(attribute);
  const usual = attribute.scaling ? 1 : attribute.type === 'uint16' ? 65_535 : attribute.type === 'uint8' ? 255 : 1;
  return [Math.min(0, least), Math.max(usual, greatest)];
}

function floatColumn(attribute: Attribute, names: string[], isSingle: boolean): PlannedColumn {
  const channels = names.map(
    (name): Channel => ({ ...integer(name, [0, 0]), kind: 'float', bits: isSingle ? 32 : 64 }),
  );
  return { attribute, channels, type: isSingle ? 'float32' : 'float64' };
}

/** It has at least one bit, since not every reader takes a stream of no bytes. */
function integer(name: string, [minimum, greatest]: [number, number]): Channel {
  const maximum = Math.max(greatest, minimum + 1);
  return { name, kind: 'integer', bits: (maximum - minimum).toString(2).length, minimum, maximum, scale: 1, offset: 0 };
}
