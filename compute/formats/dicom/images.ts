// What a DICOM file's header says of each of its images.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { DataSet } from 'dicom-parser';
import { add, cross, length, normalize, scale, type Vec3, vec3 } from '../../geometry/vector.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import { type DicomFile, itemsOf, numbersIn } from './data-set.ts';
import { codingOf, type PixelFormat } from './pixel-format.ts';

const TAG = {
  characterSet: 'x00080005',
  imageType: 'x00080008',
  instanceUid: 'x00080018',
  modality: 'x00080060',
  description: 'x0008103e',
  patientName: 'x00100010',
  patientId: 'x00100020',
  thickness: 'x00180050',
  echo: 'x00180086',
  sliceSpacing: 'x00180088',
  studyUid: 'x0020000d',
  seriesUid: 'x0020000e',
  seriesNumber: 'x00200011',
  acquisition: 'x00200012',
  instanceNumber: 'x00200013',
  position: 'x00200032',
  orientation: 'x00200037',
  timePoint: 'x00200100',
  samples: 'x00280002',
  photometric: 'x00280004',
  frames: 'x00280008',
  rows: 'x00280010',
  columns: 'x00280011',
  pixelSpacing: 'x00280030',
  bitsAllocated: 'x00280100',
  bitsStored: 'x00280101',
  isSigned: 'x00280103',
  intercept: 'x00281052',
  slope: 'x00281053',
  frameOffsets: 'x3004000c',
  doseScale: 'x3004000e',
};
/** The sequences in which an enhanced file says what an older one says at its top level. */
const GROUP = {
  shared: 'x52009229',
  perFrame: 'x52009230',
  position: 'x00209113',
  orientation: 'x00209116',
  measures: 'x00289110',
  rescale: 'x00289145',
  detector: 'x00540022',
};
const MAX_FRAMES = 16 * MAX_GRID_SIDE;

/** What the frames of one file have in common. */
export interface ImageFile {
  path: string;
  uid: string;
  study: string;
  series: string;
  seriesNumber?: number;
  modality: string;
  description: string;
  /** Whether a text, such as a folder's name, holds any part of the patient's name or id. */
  namesPatient(text: string): boolean;
  isLocalizer: boolean;
  /** Why its images cannot be slices of a volume. */
  obstacle?: string;
  /** What may tell apart the images at one place, in order of trust: their type, echo, time and acquisition. */
  phases: string[];
  instanceNumber: number;
  format: PixelFormat;
  frameCount: number;
  pixelsAt: number;
  deflatedAt?: number;
}

export interface DicomImage {
  file: ImageFile;
  frame: number;
  /** The centre of the first pixel, in LPS. */
  position?: Vec3;
  /** The directions of a row and of a column. */
  orientation?: [Vec3, Vec3];
  /** From one column to the next, and from one row to the next. */
  pixelSize?: [number, number];
  /** To the next slice, as the header states it. Positions are trusted before it. */
  spacing?: number;
  /** A pixel means `stored * scale + offset`. */
  scaling: { scale: number; offset: number };
}

export function imagesOf(path: string, header: DicomFile): DicomImage[] {
  const { dataSet } = header;
  const file = describeFile(path, header);
  const [[shared], perFrame] = [itemsOf(dataSet, GROUP.shared), itemsOf(dataSet, GROUP.perFrame)];
  const [detector] = itemsOf(dataSet, GROUP.detector);
  const offsets = numbersIn(dataSet, TAG.frameOffsets, file.frameCount);
  return Array.from({ length: file.frameCount }, (_, frame) => {
    const own = (group: string, tag: string, count?: number): number[] | undefined =>
      numbersIn(itemsOf(perFrame[frame], group)[0], tag, count);
    const find = (group: string, tag: string, count?: number): number[] | undefined =>
      own(group, tag, count) ??
      numbersIn(itemsOf(shared, group)[0], tag, count) ??
      numbersIn(dataSet, tag, count) ??
      numbersIn(detector, tag, count);
    const orientation = orientationOf(find(GROUP.orientation, TAG.orientation, 6));
    const [betweenRows = 0, betweenColumns = 0] = find(GROUP.measures, TAG.pixelSpacing, 2) ?? [];
    const spacing = find(GROUP.measures, TAG.sliceSpacing)?.[0] || find(GROUP.measures, TAG.thickness)?.[0];
    const stated = find(GROUP.position, TAG.position, 3);
    // An older file of several frames gives only the first one's position.
    const rise = own(GROUP.position, TAG.position, 3)
      ? 0
      : offsets
        ? offsets[frame] - offsets[0]
        : frame * (spacing || 1);
    const [slope] = find(GROUP.rescale, TAG.slope) ?? numbersIn(dataSet, TAG.doseScale) ?? [];
    return {
      file,
      frame,
      position:
        stated &&
        orientation &&
        add(
          vec3((c) => stated[c]),
          scale(cross(...orientation), rise),
        ),
      orientation,
      pixelSize: betweenRows > 0 && betweenColumns > 0 ? [betweenColumns, betweenRows] : undefined,
      spacing: spacing && Math.abs(spacing),
      scaling: { scale: slope || 1, offset: find(GROUP.rescale, TAG.intercept)?.[0] ?? 0 },
    };
  });
}

function orientationOf(cosines: number[] = []): DicomImage['orientation'] {
  const [row, column] = [0, 3].map((first) => vec3((c) => cosines[first + c]));
  return length(cross(row, column)) > 0.5 ? [normalize(row), normalize(column)] : undefined;
}

function describeFile(path: string, { dataSet, syntax, pixels, deflatedAt }: DicomFile): ImageFile {
  const text = (tag: string): string => dataSet.string(tag) ?? '';
  const short = (tag: string): number | undefined =>
    dataSet.elements[tag]?.length >= 2 ? dataSet.uint16(tag) : undefined;
  const bits = short(TAG.bitsAllocated) ?? 0;
  const format: PixelFormat = {
    columns: short(TAG.columns) ?? 0,
    rows: short(TAG.rows) ?? 0,
    bytes: bits / 8,
    bitsStored: Math.min(bits, short(TAG.bitsStored) || bits),
    isSigned: short(TAG.isSigned) === 1,
    coding: codingOf(syntax),
  };
  const frameCount = Math.floor(numbersIn(dataSet, TAG.frames)?.[0] || 1);
  const namesPatient = testFor(
    [TAG.patientName, TAG.patientId].flatMap((tag) => wordsOf(dataSet, tag, /[^\p{L}\p{N}]+/u)),
  );
  const obstacle = [
    ((short(TAG.samples) ?? 1) !== 1 || /PALETTE/.test(text(TAG.photometric))) && 'is in colour, not in grey values',
    ![8, 16, 32].includes(bits) && `has ${bits}-bit pixels, and only 8, 16 and 32 bits are read`,
    /MOSAIC/.test(text(TAG.imageType)) && 'is a mosaic of slices; convert it to NIfTI first',
    !(frameCount > 0 && frameCount <= MAX_FRAMES) && `claims ${frameCount} frames`,
  ].find(Boolean);
  return {
    path,
    uid: text(TAG.instanceUid),
    study: text(TAG.studyUid),
    series: text(TAG.seriesUid),
    seriesNumber: numbersIn(dataSet, TAG.seriesNumber)?.[0],
    modality: /^[A-Z]{2}$|^RTDOSE$/.test(text(TAG.modality)) ? text(TAG.modality) : 'DICOM',
    // An operator types the description.
    description: wordsOf(dataSet, TAG.description, /[\s\p{Cc}]+/u)
      .filter((word) => !namesPatient(word))
      .join(' '),
    namesPatient,
    isLocalizer: /LOCALIZER/.test(text(TAG.imageType)),
    obstacle: obstacle || undefined,
    phases: [TAG.imageType, TAG.echo, TAG.timePoint, TAG.acquisition].map(text),
    instanceNumber: numbersIn(dataSet, TAG.instanceNumber)?.[0] ?? 0,
    format,
    frameCount: obstacle ? 1 : frameCount,
    pixelsAt: pixels?.dataOffset ?? 0,
    deflatedAt,
  };
}

function wordsOf(dataSet: DataSet, tag: string, separators: RegExp): string[] {
  const encoding = /IR 192/.test(dataSet.string(TAG.characterSet) ?? '') ? 'utf-8' : 'windows-1252';
  const { dataOffset = 0, length = 0 } = dataSet.elements[tag] ?? {};
  const text = legacyHookDecode(dataSet.byteArray.subarray(dataOffset, dataOffset + Math.min(length, 256)), encoding);
  return text.split(separators).filter(Boolean);
}

/** Whether a text holds one of these words. Initials do not count. */
function testFor(words: string[]): (text: string) => boolean {
  return (text) => words.some((word) => word.length > 1 && text.toLowerCase().includes(word.toLowerCase()));
}
