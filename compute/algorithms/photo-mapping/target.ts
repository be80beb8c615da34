import { FileError, InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, quoted } from '../../core/wording.ts';
import type { PhotoHeader } from '../../formats/photos/photo.ts';
import { type Attribute, COLOR, NORMAL, UV, unusedName } from '../../geometry/attribute.ts';
import type { Photo } from './photo-set.ts';

/** A LAS field's name has 32 bytes, and "_spread" may follow this. */
const FIELD_NAME = /^[A-Za-z][\w.-]{0,23}$/;
const RESERVED_NAMES = [COLOR, NORMAL, UV, 'position', 'x', 'y', 'z'];
/** In a PLY file these would be read back as the colour. */
const COLOR_NAMES = ['red', 'green', 'blue', 'alpha'];

/** What the photos become. */
export interface Target {
  /** One for each band. Undefined for colour, which is gathered from 0 to 255. */
  fields: string[] | undefined;
  bands: number;
  /** Whether float32 would lose some of the photos' precision. */
  isWide: boolean;
  /** Whether any photo has more than 8 bits. */
  isDeep: boolean;
  isBest: boolean;
  /** Whether colour photos are brought to one exposure and white balance. */
  isBalanced: boolean;
  scale: number;
  offset: number;
  noData: number | undefined;
}

export interface TargetOptions {
  blend: 'mean' | 'best';
  balance: boolean;
  palette: boolean;
  fields?: string;
  scale?: number;
  offset?: number;
  noData?: number;
}

export function asksForFields({ fields, scale, offset }: TargetOptions): boolean {
  return [fields, scale, offset].some((value) => value !== undefined);
}

export function parseFieldNames(text: string | undefined): string[] | undefined {
  const names = text?.split(',').map((name) => name.trim());
  for (const [index, name] of names?.entries() ?? []) {
    if (!FIELD_NAME.test(name) || RESERVED_NAMES.includes(name.toLowerCase()))
      throw new UsageError(
        `${quoted(name)} cannot name a field: use up to 24 letters, digits and underscores, and not x, y, z, uv, color or normal`,
      );
    if (names?.indexOf(name) !== index) throw new UsageError(`two fields are named ${name}`);
  }
  return names;
}

function fieldNames(
  job: Job,
  given: string[] | undefined,
  { bands, conditions }: PhotoHeader,
  attributes: Attribute[],
): string[] {
  const numbered = (stem: string): string[] =>
    bands === 1 ? [stem] : Array.from({ length: bands }, (_, band) => `${stem}_${band + 1}`);
  if (!given) {
    const stems = attributes.map(({ name }) => ({ name: name.replace(/_1$/, '') }));
    return numbered(unusedName(conditions ? 'temperature' : bands === 1 ? 'value' : 'band', stems, ''));
  }
  if (given.length !== bands && given.length !== 1)
    throw new InputError(`the photos have ${counted(bands, 'band')}, but ${counted(given.length, 'field')} were named`);
  return (given.length === bands ? given : numbered(given[0])).map((asked) => {
    const name = COLOR_NAMES.includes(asked) ? `${asked}_band` : asked;
    if (name !== asked) job.warn(`named the field ${name}, since files keep "${asked}" for the colour`);
    if (attributes.some((attribute) => attribute.name === name)) job.warn(`replaced the layer's own ${name}`);
    return name;
  });
}

function checkRadiometric(job: Job, photos: Photo[], asFields: boolean): void {
  const thermal = photos.filter(({ header }) => header.radiometric);
  if (thermal.length === 0) return;
  const [{ path, camera, header }] = thermal;
  const advice = `export the temperatures as TIFF with ${header.radiometric}'s software`;
  if (asFields)
    throw new FileError(path, `it is a radiometric JPEG, whose pixels are a palette and not temperatures; ${advice}`);
  job.warn(
    `used the palette colours of ${counted(thermal.length, 'radiometric JPEG')}, such as ${camera.name}; ` +
      `they are not temperatures, so for those ${advice}`,
  );
}

export function targetOf(
  job: Job,
  attributes: Attribute[],
  photos: Photo[],
  given: string[] | undefined,
  options: TargetOptions,
): Target {
  const { header } = photos[0];
  const asFields = asksForFields(options) || !header.isPicture;
  if (asFields || !options.palette) checkRadiometric(job, photos, asFields);
  return {
    fields: asFields ? fieldNames(job, given, header, attributes) : undefined,
    bands: asFields ? header.bands : 3,
    isWide: photos.some(({ header: { type } }) => ['float64', 'int32', 'uint32'].includes(type)),
    isDeep: photos.some(({ header: { type } }) => type !== 'uint8'),
    isBest: options.blend === 'best',
    isBalanced: options.balance,
    scale: options.scale ?? 1,
    offset: options.offset ?? 0,
    noData: options.noData,
  };
}
