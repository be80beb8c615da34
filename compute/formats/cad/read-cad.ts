import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { rounded } from '../../core/wording.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import type { Place, Reading } from '../format.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { SIGNATURE_BYTES } from '../signatures.ts';
import { type CadUnits, igesUnits, MILLIMETRES, stepUnits } from './file-units.ts';
import { joinParts } from './join-parts.ts';
import { isIges } from './signature.ts';

/** OpenCascade holds the whole model in WebAssembly's memory, at several times the size of its text. */
const MAX_FILE_BYTES = 256 * MEGABYTE;
const MIN_TOLERANCE_MM = 1e-4;
const [LF, CR] = [0x0a, 0x0d];

interface CadFile {
  format: 'STEP' | 'IGES';
  content: Uint8Array;
  units: CadUnits | undefined;
  namesOtherFiles: boolean;
}

export async function readStep(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  const [content, text] = await load(source);
  if (!/ISO-10303-21\s*;/i.test(text)) throw new InputError('not a STEP file: it does not begin with "ISO-10303-21"');
  if (!/END-ISO-10303-21/i.test(text)) throw cutShort('"END-ISO-10303-21" is missing');
  const namesOtherFiles = /DOCUMENT_FILE\s*\(\s*'[^']{1,1000}\.ste?p'/i.test(text);
  return readShapes(job, { format: 'STEP', content, units: stepUnits(text), namesOtherFiles }, place);
}

export async function readIges(job: Job, source: ByteSource, place: Place): Promise<Reading> {
  const [content, text] = await load(source);
  if (!isIges(content.subarray(0, SIGNATURE_BYTES)) && !/^.{72}G[ 0]{6}1/m.test(text))
    throw new InputError('not an IGES file: its lines do not have a section letter in column 73');
  if (!/T[ 0]{6}1/.test(text.slice(-SIGNATURE_BYTES))) throw cutShort('its closing "T" line is missing');
  const namesOtherFiles = /^ {5}416.{64}D/m.test(text);
  return readShapes(job, { format: 'IGES', content, units: igesUnits(text), namesOtherFiles }, place);
}

async function load(source: ByteSource): Promise<[Uint8Array, string]> {
  if (source.size > MAX_FILE_BYTES)
    throw new InputError(`the CAD file is over ${MAX_FILE_BYTES / MEGABYTE} MB, which is the limit`);
  const bytes = await readRange(source, 0, source.size);
  const content = bytes.includes(LF) ? bytes : bytes.map((byte) => (byte === CR ? LF : byte));
  return [content, isomorphicDecode(content)];
}

async function readShapes(job: Job, file: CadFile, { tolerance }: Place): Promise<Reading> {
  const { format, content, units = 'mm', namesOtherFiles } = file;
  const least = MIN_TOLERANCE_MM / MILLIMETRES[units];
  if (tolerance !== undefined && !(tolerance >= least && Number.isFinite(tolerance)))
    throw new UsageError(`the tolerance must be at least ${rounded(least, 2)} ${units}`);

  await job.advance('Tessellating', 0);
  const { tessellate } = await import('./open-cascade.ts');
  const model = await tessellate(format, content, tolerance && tolerance * MILLIMETRES[units]);
  await job.advance('Tessellating', 1);
  const mesh = model && joinParts(job, model, MILLIMETRES[units]);
  if (!mesh?.indices.length) {
    throw new InputError(
      namesOtherFiles
        ? 'the assembly keeps its parts in other files; open those, or export it as one file'
        : `the ${format} file holds no surfaces that can be read`,
    );
  }
  if (namesOtherFiles) job.warn('the parts that the assembly keeps in other files are not read');
  if (!file.units) job.warn("the file's units are not mm, cm, m, in or ft, so it is read in millimetres");
  return { data: await buildMesh(job, mesh), units };
}
