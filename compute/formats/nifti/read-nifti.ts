import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { ScalarType } from '../../core/scalars.ts';
import { quoted } from '../../core/wording.ts';
import { rotationOfQuaternion } from '../../geometry/camera.ts';
import { scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import type { Place, Reading } from '../format.ts';
import { Companions } from '../io/companions.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { stemOf } from '../io/paths.ts';
import { isGzip } from '../io/unwrap.ts';
import { frameOfUpNote } from '../io/up-note.ts';
import { type ByteStream, GzipStream } from '../volume/byte-stream.ts';
import { knownMeasure } from '../volume/export-volume.ts';
import { importVolume } from '../volume/import-volume.ts';
import { MICRONS_PER_MM, RAS_TO_LPS, rescaled } from '../volume/placement.ts';
import { checkSizes, notScalars, type PatientPlacement } from '../volume/volume.ts';
import { readLabelExtension } from './label-extension.ts';
import {
  LABEL_INTENT,
  NEURONAMES_INTENT,
  NIFTI_1,
  NIFTI_2,
  NiftiHeader,
  TYPE_CODES,
  UNIT_BITS,
  UNIT_CODES,
} from './layout.ts';

/** For a .nii.gz, and for the .img of a pair. Undefined if a .nii.gz is not gzip after all. */
export async function readNiftiByName(job: Job, place: Place): Promise<Reading | undefined> {
  const companions = new Companions(place);
  if (/\.nii\.gz$/i.test(place.path))
    return companions.read(place.path, async (file) =>
      (await isGzip(file)) ? readNifti(job, new GzipStream(file), place) : undefined,
    );
  const path = await findPartner(place, 'hdr');
  if (!path) throw new InputError(`its header ${quoted(`${stemOf(place.path)}.hdr`)} is not beside it`);
  return companions.read(path, async (file) =>
    readImage(job, await readHeader((await isGzip(file)) ? new GzipStream(file) : file), place, place.path),
  );
}

export async function readNifti(job: Job, source: ByteStream, place: Place): Promise<Reading> {
  const header = await readHeader(source);
  if (header.holdsData) return readVolume(job, header, source);
  const path = await findPartner(place, 'img');
  if (!path) throw new InputError(`its data file ${quoted(`${stemOf(place.path)}.img`)} is not beside it`);
  return readImage(job, header, place, path);
}

async function readHeader(source: ByteSource): Promise<NiftiHeader> {
  const start = NiftiHeader.at(await readRange(source, 0, NIFTI_1.bytes));
  if (!start)
    throw new InputError('not a NIfTI file: its header lacks the signature, as an Analyze file or a cut one does');
  const header =
    start.layout === NIFTI_2
      ? new NiftiHeader(NIFTI_2, await readRange(source, 0, NIFTI_2.bytes), start.isBigEndian)
      : start;
  if (header.bytes.length < header.layout.bytes) throw cutShort('it ends inside its header');
  return header;
}

/** The other file of a pair. Either may be gzipped. */
async function findPartner(place: Place, extension: 'hdr' | 'img'): Promise<string | undefined> {
  const [companions, name] = [new Companions(place), `${stemOf(place.path)}.${extension}`];
  return (await companions.find(name, false)) ?? (await companions.find(`${name}.gz`, false));
}

function readImage(job: Job, header: NiftiHeader, place: Place, path: string): Promise<Reading> {
  return new Companions(place).read(path, (file) =>
    readVolume(job, header, /\.gz$/i.test(path) ? new GzipStream(file) : file),
  );
}

async function readVolume(job: Job, header: NiftiHeader, stream: ByteStream): Promise<Reading> {
  const dimensions = header.get('dim');
  if (dimensions < 1 || dimensions > 7) throw new InputError("the volume's sizes are damaged");
  const sizeAt = (axis: number): number => (axis < dimensions ? header.get('dim', 1 + axis) : 1);
  // Some writers leave a 0 for an axis that they do not use.
  const [sizes, repeats] = [vec3(sizeAt), Math.max(1, sizeAt(3))];
  checkSizes(sizes, repeats);
  const components = [4, 5, 6].reduce((all, axis) => all * Math.max(1, sizeAt(axis)), 1);
  if (components > 1) throw notScalars(components);
  const type = (Object.keys(TYPE_CODES) as ScalarType[]).find((name) => TYPE_CODES[name] === header.get('dataType'));
  if (!type)
    throw new InputError(
      `its voxels are of NIfTI type ${header.get('dataType')}; only plain numbers are read, not colours or complex ones`,
    );
  const offset = Math.max(Math.floor(header.get('dataOffset')) || 0, header.holdsData ? header.layout.bytes + 4 : 0);

  const [slope, intercept] = [header.get('scaling'), header.get('scaling', 1) || 0];
  const isScaled = slope !== 0 && Number.isFinite(slope + intercept) && (slope !== 1 || intercept !== 0);
  const unitCode = header.get('units') & UNIT_BITS.space;
  const isInMicrons = unitCode === UNIT_CODES.micron;
  const niftiSpace = Math.max(0, header.get('sformCode') > 0 ? header.get('sformCode') : header.get('qformCode'));
  const step = header.get('spacing', 4);
  const timeStep = { size: Number.isFinite(step) ? step : 1, unitCode: header.get('units') & UNIT_BITS.time };
  const holdsLabels = [LABEL_INTENT, NEURONAMES_INTENT].includes(header.get('intent'));
  const data = await importVolume(job, {
    ...rescaled(placementIn(job, header, sizes), scale(RAS_TO_LPS, isInMicrons ? 1 / MICRONS_PER_MM : 1)),
    stream,
    offset,
    type,
    isBigEndian: header.isBigEndian,
    layers: 1,
    repeats,
    scaling: isScaled ? { scale: slope, offset: intercept } : undefined,
    segments: holdsLabels ? await readLabelExtension(header, stream, offset) : undefined,
    measure: knownMeasure(header.intentName),
    conventions: { niftiSpace, ...(isInMicrons && { isInMicrons }), ...(repeats > 1 && { timeStep }) },
  });
  const units = unitCode === UNIT_CODES.m ? 'm' : unitCode === 0 ? 'unknown' : 'mm';
  return { data, units, ...frameOfUpNote(header.upNote), ...(niftiSpace > 0 && { space: 'LPS' }) };
}

/** In RAS: by the sform, or else the qform, or else the spacing alone. */
function placementIn(job: Job, header: NiftiHeader, sizes: Vec3): PatientPlacement {
  if (header.get('sformCode') > 0) {
    const column = (index: number): Vec3 => vec3((row) => header.get('sform', 4 * row + index));
    return { sizes, steps: [column(0), column(1), column(2)], firstCentre: column(3) };
  }
  const hasQform = header.get('qformCode') > 0;
  if (!hasQform) job.warn('the file does not say how the volume lies, so left and right may be swapped');
  const [b, c, d] = vec3((index) => (hasQform ? header.get('quaternion', index) : 0));
  // For half a turn, what is left for the first component is float32 noise, which its root would magnify.
  const rest = 1 - b * b - c * c - d * d;
  const rotation = rotationOfQuaternion([rest < 1e-7 ? 0 : Math.sqrt(rest), b, c, d]);
  const [x, y, z] = [0, 1, 2].map((axis) => {
    const isMirrored = hasQform && axis === 2 && header.get('spacing') < 0;
    return scale(
      vec3((row) => rotation[row][axis]),
      (Math.abs(header.get('spacing', 1 + axis)) || 1) * (isMirrored ? -1 : 1),
    );
  });
  return { sizes, steps: [x, y, z], firstCentre: vec3((axis) => (hasQform ? header.get('qformOrigin', axis) : 0)) };
}
