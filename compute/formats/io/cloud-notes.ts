// What PLY and XYZ have no field for goes in comments at the head of the file, one fact to a keyword.

import type { Job } from '../../core/job.ts';
import type { Scaling } from '../../geometry/attribute.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { withGrid } from '../../geometry/cloud/retype.ts';
import { parseCoordinateSystem } from '../../geometry/coordinate-system.ts';
import { type Frame, UNITS } from '../../geometry/frame.ts';
import type { Reading } from '../format.ts';
import { decodeText } from '../text/decode-text.ts';
import { type ByteSource, readRange } from './files.ts';
import { frameOfUpNote, upNoteOf } from './up-note.ts';

const HEAD_BYTES = 131_072;
/** Other programs fail on long comments. A piece neither begins nor ends with a space, which an editor could trim. */
const PIECE = /.{0,199}\S(?!\s)|.{1,200}/gu;

export async function notesOf(cloud: CloudData, frame: Partial<Frame>): Promise<string[]> {
  const [{ coordinates }, { units, crs }, up] = [cloud, frame, upNoteOf(frame)];
  const system = crs ? (await import('../georeference/registered.ts')).shortestTextOf(crs) : '';
  const grid = coordinates.type === 'int32' ? coordinates.scaling : undefined;
  return [
    ...(system.replace(/\p{Cc}|[\u2028\u2029]/gu, ' ').match(PIECE) ?? []).map((piece) => `crs ${piece}`),
    ...(units && units !== 'unknown' ? [`units ${units}`] : []),
    ...(up && units !== 'unknown' ? [`up ${up}`] : []),
    ...(grid ? [`grid ${[...grid.scale, ...grid.offset].join(' ')}`] : []),
  ];
}

/** Gives what the comments of a file say under each keyword. */
async function readNotes(source: ByteSource): Promise<(keyword: string) => string> {
  const [head] = decodeText(await readRange(source, 0, HEAD_BYTES)).split(/^end_header/m, 1);
  return (keyword) =>
    [...head.matchAll(new RegExp(`^(?:comment|#) ${keyword} (.*)`, 'gm'))].map((match) => match[1].trim()).join('');
}

export async function notedGrid(source: ByteSource): Promise<Scaling | undefined> {
  const terms = (await readNotes(source))('grid').split(' ').map(Number);
  const hasGrid = terms.length === 6 && terms.every(Number.isFinite) && !terms.slice(0, 3).includes(0);
  return hasGrid ? { scale: terms.slice(0, 3), offset: terms.slice(3) } : undefined;
}

/** Gives a cloud what the comments of its file say. */
export async function withNotes(job: Job, cloud: CloudData, source: ByteSource): Promise<Reading> {
  const [note, grid] = [await readNotes(source), await notedGrid(source)];
  const crs = parseCoordinateSystem(note('crs'));
  const data = grid ? await withGrid(job, cloud, grid) : cloud;
  return {
    data,
    crs,
    units: UNITS.find((units) => units === note('units')),
    ...frameOfUpNote(note('up')),
  };
}
