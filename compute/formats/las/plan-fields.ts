// Which point format a cloud needs, and where each of its attributes goes in a record.
import type { Job } from '../../core/job.ts';
import { isFloat, scalarLimits } from '../../core/scalars.ts';
import { type Attribute, formatOf, fullBrightness, isColor, unusedName } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { GPS_TIME, SCAN_ANGLE, SCAN_ANGLE_RANK, SCAN_ANGLE_STEP } from '../../geometry/cloud/las-metadata.ts';
import { packFields, type RecordField } from '../../geometry/records.ts';
import type { OutputField } from '../io/pack-records.ts';
import { canDescribe, descriptorCountOf, type ExtraField, MAX_DESCRIPTORS } from './extra-bytes.ts';
import { formatWithGaps } from './no-data.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from './point-formats.ts';

const INTENSITY = 'intensity';
const WAVE_FORMATS = [4, 5, 9, 10];

export function hasWaveforms(pointFormat: number): boolean {
  return WAVE_FORMATS.includes(pointFormat);
}

/** Whether it has classes, returns or angles that point formats 0 to 5 have no room for. */
export function needsExtendedFormat(attributes: readonly Attribute[]): boolean {
  const names = attributes.map(({ name }) => name);
  if (names.includes(SCAN_ANGLE) && !names.includes(SCAN_ANGLE_RANK)) return true;
  return attributes.some((attribute) =>
    POINT_FORMATS[0].fields.some((field) => field.name === attribute.name && field.bits && !fits(attribute, field)),
  );
}

/** The smallest point format of its family that has a field for the cloud's times, colours and near infrared. */
export function pointFormatFor(attributes: readonly Attribute[], isExtended: boolean, withWaves: boolean): number {
  const has = (wanted: string): boolean => attributes.some(({ name }) => name === wanted);
  const isColored = attributes.some(isColor);
  if (!isExtended) return withWaves ? 4 + Number(isColored) : Number(has(GPS_TIME)) + 2 * Number(isColored);
  if (withWaves) return 9 + Number(isColored || has('near_infrared'));
  return has('near_infrared') ? 8 : FIRST_EXTENDED_FORMAT + Number(isColored);
}

export interface LasFieldPlan {
  outputs: OutputField[];
  extras: ExtraField[];
  stride: number;
}

/** `originals` are the extra bytes of the cloud's source, whose descriptors are used again. */
export function planFields(job: Job, cloud: CloudData, pointFormat: number, originals: ExtraField[]): LasFieldPlan {
  const standard = POINT_FORMATS[pointFormat];
  const outputs: OutputField[] = [];
  const others: Attribute[] = [];
  const angle = standard.fields.find(({ name }) => name === SCAN_ANGLE);
  const lacksAngle = cloud.attributes.every(({ name }) => name !== SCAN_ANGLE);
  let descriptors = 0;
  for (const attribute of cloud.attributes) {
    const field = standard.fields.find(({ name }) => name === attribute.name);
    if (field && isColor(attribute)) {
      if (attribute.components > 3) job.warn('LAS cannot hold the alpha of colours; PLY can');
      const isAsRead = cloud.las && attribute.type === 'uint16';
      outputs.push({ attribute, field, gain: isAsRead ? 1 : 65_535 / fullBrightness(attribute) });
    } else if (field && fits(attribute, field)) outputs.push({ attribute, field });
    else if (angle && lacksAngle && attribute.name === SCAN_ANGLE_RANK && fits(attribute, { ...angle, type: 'int8' }))
      outputs.push({ attribute, field: angle, gain: 1 / SCAN_ANGLE_STEP });
    else if (!canDescribe(attribute) || descriptors + descriptorCountOf(attribute) > MAX_DESCRIPTORS)
      job.warn(`LAS cannot hold ${attribute.name}; PLY can`);
    else {
      const name = field ? unusedName(`original_${attribute.name}`, cloud.attributes) : attribute.name;
      if (field)
        job.warn(`LAS's own ${field.name} field cannot hold these values exactly; they are in the extra bytes ${name}`);
      if (field?.name === INTENSITY) outputs.push({ attribute, field: stretchedOver(attribute, field) });
      others.push({ ...attribute, name });
      descriptors += descriptorCountOf(attribute);
    }
  }
  const { fields: extras, end: stride } = packFields(
    others.map((attribute) => originals.find((field) => isReadFrom(attribute, field)) ?? formatOf(attribute)),
    standard.bytes,
  );
  for (const [index, field] of (extras as ExtraField[]).entries())
    outputs.push({ attribute: others[index], field, noData: field.noData });
  return { outputs, extras, stride };
}

function isReadFrom(attribute: Attribute, field: ExtraField): boolean {
  const [least, greatest] = scalarLimits(field.type);
  const isInRange = !field.noData || (attribute.range[0] >= least && attribute.range[1] <= greatest);
  return isInRange && JSON.stringify(formatWithGaps(field)) === JSON.stringify(formatOf(attribute));
}

/** Scales the values to fill 16 bits, as other programs expect of intensities. Fractions keep their zero and one. */
function stretchedOver({ range, scaling }: Attribute, field: RecordField): RecordField {
  const ends = range.map((value) => value * (scaling?.scale[0] ?? 1) + (scaling?.offset[0] ?? 0));
  const [least, greatest] = [Math.min(0, ...ends), Math.max(1, ...ends)];
  return { ...field, scaling: { scale: [(greatest - least) / 65_535], offset: [least] } };
}

/** Whether a standard field holds all of an attribute's values exactly. */
function fits({ type, components, range, scaling }: Attribute, field: RecordField): boolean {
  if (components !== field.components) return false;
  if (field.type === 'float64') return true;
  if (scaling) return false;
  if (type === field.type && !field.bits) return true;
  const [least, greatest] = field.bits ? [0, 2 ** field.bits.width - 1] : scalarLimits(field.type);
  return !isFloat(type) && !isFloat(field.type) && field.type !== 'uint64' && range[0] >= least && range[1] <= greatest;
}
