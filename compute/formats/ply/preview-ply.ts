import type { Job } from '../../core/job.ts';
import type { LayerData } from '../../geometry/layer.ts';
import type { Place, Reading } from '../format.ts';
import { type ByteSource, readRange, sourceOfBytes } from '../io/files.ts';
import { spreadLines, spreadRecords } from '../io/spread.ts';
import { decodeText } from '../text/decode-text.ts';
import { hasLists, leastRowBytes, readPlyHeader } from './header.ts';
import { readPly } from './read-ply.ts';

/** Reads a small PLY file made of this one's header and some of its rows. */
export async function previewPly(
  job: Job,
  source: ByteSource,
  wanted: number,
  place: Place,
): Promise<LayerData | Reading | undefined> {
  const { elements, encoding, bodyOffset } = await readPlyHeader(source);
  const [vertex, ...others] = elements.filter(({ count }) => count > 0);
  const isText = encoding === 'ascii';
  // PCL ends a cloud with one "camera" row.
  const isCloud = vertex?.name === 'vertex' && others.every(({ name }) => name === 'camera');
  if (!isCloud || (!isText && hasLists(vertex))) return undefined;
  const rows = isText
    ? await spreadLines(source, bodyOffset, wanted)
    : await spreadRecords(source, bodyOffset, leastRowBytes(vertex), vertex.count, wanted);
  const header = decodeText(await readRange(source, 0, bodyOffset)).replace(
    /^(\s*element\s+(\S+)\s+)\d+/gim,
    (_, start, name) => `${start}${/^vertex$/i.test(name) ? rows.count : 0}`,
  );
  return readPly(job, sourceOfBytes(new TextEncoder().encode(header), rows.bytes), place);
}
