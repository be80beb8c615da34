import type { Job } from '../../core/job.ts';
import { counted, grouped } from '../../core/wording.ts';
import { checkCameraCount, finiteNumber } from '../cameras/checks.ts';
import { type SparseWriter, UNKNOWN_ERROR } from '../cameras/sparse-writer.ts';
import { emptyRun, type TiePoints } from '../cameras/tie-points.ts';
import { type ByteSource, cutShort } from '../io/files.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { type ColmapImage, type Fields, type Form, type Lenses, parseImage, pointIdOf } from './records.ts';

export const TEXT_FORM: Form = { forEach, images, points, hasPoints };

const KEYPOINTS_FAULT = 'keypoints must come as x, y and a point id';

/** COLMAP reads a number up to its last digit, so lists that were pasted with their commas work there. */
function scannerOf(source: ByteSource): LineScanner {
  const scanner = new LineScanner(source);
  scanner.allowsTrailingCommas = true;
  return scanner;
}

function fieldsOf(scanner: LineScanner): Fields {
  const integer = (): number => scanner.integer();
  return {
    uint8: integer,
    uint32: integer,
    uint64: integer,
    float: () => finiteNumber(scanner),
    model: () => scanner.word().replace(/,$/, ''),
    isCamera: () => /^CAMERA,?$/i.test(scanner.word()),
    error: (cause) => scanner.error(cause),
  };
}

async function forEach(source: ByteSource, use: (fields: Fields) => void): Promise<void> {
  const scanner = scannerOf(source);
  while (await scanner.advanceLine()) {
    if (!scanner.hasMore()) continue;
    use(fieldsOf(scanner));
    if (scanner.hasMore()) throw scanner.error('the line has more values than it should');
  }
}

async function images(job: Job, source: ByteSource, lenses: Lenses, sparse?: SparseWriter): Promise<ColmapImage[]> {
  const scanner = scannerOf(source);
  const found: ColmapImage[] = [];
  let promised = 0;
  let expectsKeypoints = false;
  while (await scanner.advanceLine()) {
    await job.advance('Reading', scanner.fraction);
    if (!scanner.hasMore()) {
      promised = Number(/^#\s*Number of images:\s*(\d+)/.exec(scanner.rest())?.[1] ?? promised);
    } else if (expectsKeypoints && isKeypointLine(scanner.peekRest())) {
      if (sparse && typeof lenses.get(found[found.length - 1].lens) !== 'string') {
        const triples = keypointsOn(scanner);
        found[found.length - 1].keypoints = triples.length / 3;
        await sparse.addKeypoints(triples);
      } else if (scanner.rest().split(/\s+/).length % 3 !== 0) throw scanner.unexpected(KEYPOINTS_FAULT);
      expectsKeypoints = false;
    } else {
      const image = { ...parseImage(fieldsOf(scanner), lenses), name: scanner.rest(), keypoints: 0 };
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

function keypointsOn(scanner: LineScanner): Float64Array {
  const values: number[] = [];
  while (scanner.hasMore()) values.push(values.length % 3 === 2 ? pointIdOf(scanner.number()) : scanner.number());
  if (values.length % 3 !== 0) throw scanner.unexpected(KEYPOINTS_FAULT);
  return new Float64Array(values);
}

/**
 * Each image's line is followed by one of keypoints, which is empty if it has none, and which editors
 * and scripts drop. An image's line has ten words or more and nearly always letters in its name.
 */
function isKeypointLine(line: string): boolean {
  if (/[^\d\s.,+\-eE]/.test(line)) return false;
  return line.length > 400 || line.split(/\s+/).length !== 10;
}

async function* points(job: Job, source: ByteSource, withTracks = false): AsyncGenerator<TiePoints> {
  const scanner = scannerOf(source);
  let [promised, count] = [0, 0];
  while (await scanner.nextBlock()) {
    await job.advance('Reading', scanner.fraction);
    const run = emptyRun(withTracks);
    const { observed } = run;
    while (scanner.nextLine()) {
      if (!scanner.hasMore()) {
        promised = Number(/^#\s*Number of points:\s*(\d+)/.exec(scanner.rest())?.[1] ?? promised);
        continue;
      }
      const id = scanner.integer();
      run.positions.push(scanner.number(), scanner.number(), scanner.number());
      run.colors.push(scanner.integer(), scanner.integer(), scanner.integer());
      count++;
      if (!observed) continue;
      observed.ids.push(id);
      observed.errors.push(scanner.hasMore() ? scanner.number() : UNKNOWN_ERROR);
      const before = observed.tracks.length;
      while (scanner.hasMore()) observed.tracks.push(scanner.integer(), scanner.integer());
      observed.trackLengths.push((observed.tracks.length - before) / 2);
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
  const scanner = scannerOf(source);
  while (await scanner.advanceLine()) if (scanner.hasMore()) return true;
  return false;
}
