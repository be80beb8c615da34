import type { Job } from '../../core/job.ts';
import { counted, grouped } from '../../core/wording.ts';
import type { Lens } from '../../geometry/lens.ts';
import { checkCameraCount, finiteNumber } from '../cameras/checks.ts';
import type { TiePoints } from '../cameras/tie-points.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { type Fields, type Form, type Image, parseImage } from './records.ts';

export const TEXT_FORM: Form = { forEach, images, points, hasPoints };

function fieldsOf(scanner: LineScanner): Fields {
  const integer = (): number => scanner.integer();
  return {
    uint8: integer,
    uint32: integer,
    uint64: integer,
    float: () => finiteNumber(scanner),
    model: () => scanner.word(),
    isCamera: () => scanner.word().toUpperCase() === 'CAMERA',
    error: (cause) => scanner.error(cause),
  };
}

async function forEach(source: ByteSource, use: (fields: Fields) => void): Promise<void> {
  const scanner = new LineScanner(source);
  while (await scanner.advanceLine()) {
    if (!scanner.hasMore()) continue;
    use(fieldsOf(scanner));
    if (scanner.hasMore()) throw scanner.error('the line has more values than it should');
  }
}

async function images(job: Job, source: ByteSource, lenses: Map<number, Lens>): Promise<Image[]> {
  const scanner = new LineScanner(source);
  const found: Image[] = [];
  let promised = 0;
  let expectsKeypoints = false;
  while (await scanner.advanceLine()) {
    await job.advance('Reading', scanner.fraction);
    if (!scanner.hasMore()) {
      promised = Number(/^#\s*Number of images:\s*(\d+)/.exec(scanner.rest())?.[1] ?? promised);
    } else if (expectsKeypoints && isKeypointLine(scanner.peekRest())) {
      if (scanner.rest().split(/\s+/).length % 3 !== 0)
        throw scanner.unexpected('keypoints must come as x, y and a point id');
      expectsKeypoints = false;
    } else {
      const image = { ...parseImage(fieldsOf(scanner), lenses), name: scanner.rest() };
      if (image.name === '') throw scanner.error('the image has no name');
      checkCameraCount(found.push(image));
      expectsKeypoints = true;
    }
  }
  if (found.length === 0 && promised > 0) throw cutShort('it ends before its first image');
  // People delete images by hand and leave the count, so only a last line that is itself cut is an error.
  if (found.length < promised) {
    const detail = `its header counts ${counted(promised, 'image')}, but it lists ${grouped(found.length)}`;
    if (!scanner.endsInLineBreak) throw cutShort(detail);
    job.warn(detail);
  }
  return found;
}

/**
 * Each image's line is followed by one of keypoints, which is empty if it has none, and which editors
 * and scripts drop. An image's line has ten words or more and nearly always letters in its name.
 */
function isKeypointLine(line: string): boolean {
  if (/[^\d\s.,+\-eE]/.test(line)) return false;
  return line.length > 400 || line.split(/\s+/).length !== 10;
}

async function* points(job: Job, source: ByteSource): AsyncGenerator<TiePoints> {
  const scanner = new LineScanner(source);
  let [promised, count] = [0, 0];
  while (await scanner.nextBlock()) {
    await job.advance('Reading', scanner.fraction);
    const run: TiePoints = { positions: [], colors: [] };
    while (scanner.nextLine()) {
      if (!scanner.hasMore()) {
        promised = Number(/^#\s*Number of points:\s*(\d+)/.exec(scanner.rest())?.[1] ?? promised);
        continue;
      }
      scanner.integer();
      run.positions.push(scanner.number(), scanner.number(), scanner.number());
      run.colors.push(scanner.integer(), scanner.integer(), scanner.integer());
      count++;
    }
    yield run;
  }
  if (count < promised) {
    const detail = `its header counts ${counted(promised, 'point')}, but it lists ${grouped(count)}`;
    if (!scanner.endsInLineBreak) throw cutShort(detail);
    job.warn(detail);
  }
}

async function hasPoints(source: ByteSource): Promise<boolean> {
  const scanner = new LineScanner(source);
  while (await scanner.advanceLine()) if (scanner.hasMore()) return true;
  return false;
}
