import type { Job } from '../core/job.ts';
import type { LayerData } from '../geometry/layer.ts';
import type { Place, Reading } from './format.ts';
import { type ByteSource, readRange, sourceOfBytes } from './io/files.ts';
import { spreadLines, spreadRecords } from './io/spread.ts';
import { hasLists, leastRowBytes, readPlyHeader } from './ply/header.ts';

/** Reads about `wanted` points from all over a file, in a time that does not grow with it. Undefined if it cannot. */
type Previewer = (
  job: Job,
  source: ByteSource,
  wanted: number,
  place: Place,
) => Promise<LayerData | Reading | undefined>;

const las = async (): Promise<Previewer> => (await import('./las/read-las.ts')).previewLas;
const table = async (): Promise<Previewer> => (await import('./xyz/read-xyz.ts')).previewXyz;

/** By the format's name. */
export const PREVIEWERS: Record<string, (() => Promise<Previewer>) | undefined> = {
  LAS: las,
  LAZ: las,
  E57: async () => (await import('./e57/read-e57.ts')).previewE57,
  PCD: async () => (await import('./pcd/read-pcd.ts')).previewPcd,
  PLY: async () => previewPly,
  XYZ: table,
  CSV: table,
  PTS: table,
};

/** Reads a small PLY file made of this one's header and some of its rows. */
async function previewPly(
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
  const header = new TextDecoder()
    .decode(await readRange(source, 0, bodyOffset))
    .replace(
      /^(\s*element\s+(\S+)\s+)\d+/gim,
      (_, start, name) => `${start}${/^vertex$/i.test(name) ? rows.count : 0}`,
    );
  const { readPly } = await import('./ply/read-ply.ts');
  return readPly(job, sourceOfBytes(new TextEncoder().encode(header), rows.bytes), place);
}
