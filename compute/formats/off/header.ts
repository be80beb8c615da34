import { InputError } from '../../core/errors.ts';
import { counted, quoted } from '../../core/wording.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import { cutShort } from '../io/files.ts';
import type { LineScanner } from '../text/line-scanner.ts';

/** "0 0 0" and "1 0", each with its line break. */
const LEAST_BYTES = { vertex: 6, face: 4 };

export interface OffHeader {
  vertexCount: number;
  faceCount: number;
  hasNormals: boolean;
  hasColors: boolean;
  hasUvs: boolean;
}

/** The counts may follow the keyword on its own line, even with no space between, as in ModelNet's files. */
export async function readOffHeader(scanner: LineScanner, size: number): Promise<OffHeader> {
  const nextText = async (): Promise<string> => {
    while (await scanner.advanceLine()) if (scanner.hasMore()) return scanner.rest().replace(/\s*#.*/, '');
    throw cutShort('it ends before its counts');
  };
  const [, uvs, colors, normals, dimensions, rest] = /^(ST)?(C)?(N)?(4?n?)OFF\s*(.*)/is.exec(await nextText()) ?? [];
  if (rest === undefined) throw new InputError('not an OFF file: it does not begin with "OFF"');
  if (dimensions) throw new InputError('OFF with other than three dimensions is not supported');
  if (/^binary/i.test(rest)) throw new InputError('binary OFF is not supported; text OFF is');

  const counts = rest || (await nextText());
  const [, vertices, faces] = /^\+?(\d+)\s+\+?(\d+)(\s|$)/.exec(counts) ?? [];
  if (faces === undefined) throw scanner.unexpected(`${quoted(counts)} is not the counts of vertices and faces`);
  const [vertexCount, faceCount] = [Number(vertices), Number(faces)];
  if (vertexCount === 0) throw new InputError('the file holds no vertices');
  if (vertexCount * LEAST_BYTES.vertex + faceCount * LEAST_BYTES.face > size) {
    throw cutShort(
      `its header promises ${counted(vertexCount, 'vertex', 'vertices')} and ${counted(faceCount, 'face')}, too many for ${counted(size, 'byte')}`,
    );
  }
  checkMeshSize(vertexCount, 'vertices');
  checkMeshSize(faceCount, 'triangles');
  return { vertexCount, faceCount, hasNormals: Boolean(normals), hasColors: Boolean(colors), hasUvs: Boolean(uvs) };
}
