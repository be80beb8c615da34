import { FileError, InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, quoted } from '../../core/wording.ts';
import { COLOR, NORMAL, unusedName } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import type { Photo } from './photo-set.ts';

/** A LAS field's name has 32 bytes, and "_spread" may follow this. */
const FIELD_NAME = /^[A-Za-z][\w.-]{0,23}$/;
const RESERVED_NAMES = [COLOR, NORMAL, 'position', 'x', 'y', 'z'];
/** In a PLY file these would be read back as the colour. */
const COLOR_NAMES = ['red', 'green', 'blue', 'alpha'];

/** What the photos become. */
export interface Target {
  /** One for each band. Undefined for colour, which is gathered from 0 to 1. */
  fields: string[] | undefined;
  bands: number;
  /** Whether float32 would lose some of the photos' precision. */
  isWide: boolean;
  isBest: boolean;
  scale: number;
  offset: number;
  noData: number | undefined;
}

export interface TargetOptions {
  blend: 'mean' | 'best';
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
        `${quoted(name)} cannot name a field: use up to 24 letters, digits and underscores, and not x, y, z, color or normal`,
      );
    if (names?.indexOf(name) !== index) throw new UsageError(`two fields are named ${name}`);
  }
  return names;
}

function fieldNames(job: Job, given: string[] | undefined, bands: number, { attributes }: CloudData): string[] {
  const numbered = (stem: string): string[] =>
    bands === 1 ? [stem] : Array.from({ length: bands }, (_, band) => `${stem}_${band + 1}`);
  if (!given) {
    const stems = attributes.map(({ name }) => ({ name: name.replace(/_1$/, '') }));
    return numbered(unusedName(bands === 1 ? 'value' : 'band', stems, ''));
  }
  if (given.length !== bands && given.length !== 1)
    throw new InputError(`the photos have ${counted(bands, 'band')}, but ${counted(given.length, 'field')} were named`);
  return (given.length === bands ? given : numbered(given[0])).map((asked) => {
    const name = COLOR_NAMES.includes(asked) ? `${asked}_band` : asked;
    if (name !== asked) job.warn(`named the field ${name}, since files keep "${asked}" for the colour`);
    if (attributes.some((attribute) => attribute.name === name)) job.warn(`replaced the cloud's own ${name}`);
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
  cloud: CloudData,
  photos: Photo[],
  given: string[] | undefined,
  options: TargetOptions,
): Target {
  const { header } = photos[0];
  const asFields = asksForFields(options) || !header.isPicture;
  checkRadiometric(job, photos, asFields);
  return {
    fields: asFields ? fieldNames(job, given, header.bands, cloud) : undefined,
    bands: asFields ? header.bands : 3,
    isWide: photos.some(({ header: { type } }) => ['float64', 'int32', 'uint32'].includes(type)),
    isBest: options.blend === 'best',
    scale: options.scale ?? 1,
    offset: options.offset ?? 0,
    noData: options.noData,
  };
}
