// Sorts images into series that can each be one volume, and picks one.

import { InputError } from '../../core/errors.ts';
import { median } from '../../core/quantile.ts';
import { counted, quoted } from '../../core/wording.ts';
import { cross, dot, type Vec3 } from '../../geometry/vector.ts';
import type { DicomImage } from './images.ts';

/** Directions are written to as few as four decimals. This is a tenth of a degree. */
const LEAST_COSINE = 1 - 1.5e-6;
/** In mm: slices that are nearer than this lie at one place. */
const SAME_PLACE = 1e-3;
/** A gap of this many usual ones, and this many mm, lies between two regions of the body. No slices are made up for it. */
const REGION_GAP = { spacings: 16, mm: 25 };
const MAX_LISTED = 30;

/** Parallel images of one size, each at a place of its own, in order along their normal. */
export interface DicomSeries {
  /** What the user chooses it by: the scanner's number, and a letter if several series have that. */
  key: string;
  /** Says what it is, for a list of choices. */
  label: string;
  images: DicomImage[];
}

export function normalOfImage({ orientation }: DicomImage): Vec3 {
  return orientation ? cross(...orientation) : [0, 0, 1];
}

function groupsOf<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function dicomSeriesOf(images: readonly DicomImage[]): DicomSeries[] {
  const stacks = groupsOf(withoutCopies(images), ({ file, pixelSize, position }) =>
    [file.series, file.seriesNumber, file.isLocalizer, file.obstacle, file.format.columns, file.format.rows]
      .concat(
        pixelSize?.map((size) => size.toPrecision(4)),
        !position,
      )
      .join(),
  )
    .flatMap(byOrientation)
    .flatMap(byPhase)
    .flatMap(byRegion);
  const studies = [...new Set(stacks.map(([{ file }]) => file.study))].sort();
  const numberOf = ([{ file }]: DicomImage[]): number => file.seriesNumber ?? 0;
  // The order must not depend on the files' names, since a project keeps the key.
  stacks.sort(
    (a, b) =>
      numberOf(a) - numberOf(b) ||
      a[0].file.study.localeCompare(b[0].file.study) ||
      a[0].file.series.localeCompare(b[0].file.series) ||
      b.length - a.length ||
      a[0].file.instanceNumber - b[0].file.instanceNumber,
  );
  return groupsOf(stacks, numberOf).flatMap((namesakes) =>
    namesakes.map((stack, index) => ({
      key: `${numberOf(stack)}${namesakes.length > 1 ? lettersOf(index) : ''}`,
      label: labelOf(stack) + (studies.length > 1 ? `, study ${studies.indexOf(stack[0].file.study) + 1}` : ''),
      images: stack,
    })),
  );
}

function lettersOf(index: number): string {
  return (index < 26 ? '' : lettersOf(Math.floor(index / 26) - 1)) + (10 + (index % 26)).toString(36);
}

function labelOf(stack: DicomImage[]): string {
  const [{ file, orientation }] = stack;
  const leaning = normalOfImage(stack[0]).map(Math.abs);
  const plane = orientation ? `${['sagittal', 'coronal', 'axial'][leaning.indexOf(Math.max(...leaning))]} ` : '';
  const name = file.description ? `${file.modality} ${quoted(file.description)}` : file.modality;
  return `${name}, ${counted(stack.length, `${plane}slice`)} of ${file.format.columns} x ${file.format.rows}`;
}

/** Anonymizers may give every file one id, so a copy also has the same number and place. */
function withoutCopies(images: readonly DicomImage[]): DicomImage[] {
  const keyOf = ({ file, frame, position }: DicomImage): string =>
    [file.series, file.uid || file.path, file.instanceNumber, frame, position].join();
  return groupsOf(images, keyOf).map(([first]) => first);
}

function byOrientation(images: DicomImage[]): DicomImage[][] {
  const seen: NonNullable<DicomImage['orientation']>[] = [];
  return groupsOf(images, ({ orientation }) => {
    if (!orientation) return undefined;
    const like = seen.findIndex((other) => other.every((axis, at) => dot(axis, orientation[at]) > LEAST_COSINE));
    return like >= 0 ? like : seen.push(orientation) - 1;
  });
}

/** Puts images in order, and where they repeat their places, as echoes and phases do, parts them. */
function byPhase(images: DicomImage[]): DicomImage[][] {
  const ordered = images.toSorted((a, b) => a.file.instanceNumber - b.file.instanceNumber || a.frame - b.frame);
  if (!ordered[0].position) return [ordered];
  const normal = normalOfImage(ordered[0]);
  const heightOf = ({ position }: DicomImage): number => dot(position as Vec3, normal);
  const byHeight = ordered.toSorted((a, b) => heightOf(a) - heightOf(b));
  const placeOf = new Map<DicomImage, number>();
  let place = 0;
  for (const [index, image] of byHeight.entries()) {
    if (index > 0 && heightOf(image) - heightOf(byHeight[index - 1]) > SAME_PLACE) place++;
    placeOf.set(image, place);
  }
  const places = groupsOf(ordered, (image) => placeOf.get(image));
  const repeats = places.reduce((most, { length }) => Math.max(most, length), 0);
  if (repeats === 1) return [byHeight];
  for (const phase of ordered[0].file.phases.keys()) {
    const parts = groupsOf(byHeight, ({ file }) => file.phases[phase]);
    const isParted = parts.every((part) => new Set(part.map((image) => placeOf.get(image))).size === part.length);
    if (isParted && parts.length === repeats) return parts;
  }
  const turnOf = new Map(places.flatMap((atPlace) => atPlace.map((image, turn) => [image, turn])));
  return groupsOf(byHeight, (image) => turnOf.get(image));
}

function byRegion(images: DicomImage[]): DicomImage[][] {
  const normal = normalOfImage(images[0]);
  const heights = images.map(({ position }) => (position ? dot(position, normal) : 0));
  const gaps = heights.slice(1).map((height, index) => height - heights[index]);
  const widest = Math.max(REGION_GAP.mm, REGION_GAP.spacings * median(gaps));
  const starts = [0, ...gaps.flatMap((gap, index) => (gap > widest ? index + 1 : []))];
  return starts.map((start, index) => images.slice(start, starts[index + 1]));
}

/** The series that a user could mean: the volumes, or where there are none, the next best. */
export function likelySeries(all: DicomSeries[]): DicomSeries[] {
  const wishes: ((series: DicomSeries) => unknown)[] = [
    ({ images: [{ file }] }) => !file.obstacle,
    ({ images: [{ file }] }) => !file.isLocalizer,
    ({ images: [{ position }] }) => position,
    ({ images }) => images.length > 1,
  ];
  return wishes.reduce((left, wish) => (left.some(wish) ? left.filter(wish) : left), all);
}

export function chooseSeries(all: DicomSeries[], key: string | undefined): DicomSeries {
  const likely = likelySeries(all);
  const chosen = key === undefined ? likely.length === 1 && likely[0] : all.find((series) => series.key === key);
  if (chosen) return chosen;
  const entries = likely.slice(0, MAX_LISTED).map((series) => `${series.key}: ${series.label}`);
  const list = [...entries, ...(likely.length > MAX_LISTED ? ['and more'] : [])].join('; ');
  throw new InputError(
    key === undefined
      ? `there are ${likely.length} series; choose one with --series. ${list}`
      : `there is no series ${quoted(key)}. ${list}`,
  );
}
