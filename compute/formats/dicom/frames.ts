// Finds the bytes of each frame in a file's pixel data.
import { dataViewOf } from '../../core/scalars.ts';
import { counted } from '../../core/wording.ts';
import { type ByteSource, cutShort, hasSignature, joinBytes, readRange, sourceOfBytes } from '../io/files.ts';
import { inflateStart } from './data-set.ts';
import type { ImageFile } from './images.ts';
import { isCompressed } from './pixel-format.ts';

const ITEM = '\xfe\xff\0\xe0';
const ITEM_HEADER_BYTES = 8;
/** How JPEG and JPEG-LS, a JPEG 2000 stream and a JP2 file begin. */
const IMAGE_STARTS = ['\xff\xd8', '\xff\x4f\xff\x51', '\0\0\0\x0cjP'];

export type FrameReader = (source: ByteSource, frame: number) => Promise<Uint8Array>;

/** The result may be given the same file opened again. */
export async function frameReaderOf(opened: ByteSource, file: ImageFile): Promise<FrameReader> {
  const { format, pixelsAt, deflatedAt, frameCount } = file;
  if (isCompressed(format)) {
    const frames = await fragmentsByFrame(opened, file);
    return async (source, frame) =>
      joinBytes(await Promise.all(frames[frame].map(([at, length]) => readRange(source, at, length))));
  }
  const inflated = deflatedAt
    ? sourceOfBytes(inflateStart(await readRange(opened, deflatedAt, opened.size)))
    : undefined;
  const frameBytes = format.columns * format.rows * format.bytes;
  if (pixelsAt + frameCount * frameBytes > (inflated ?? opened).size)
    throw cutShort('it holds fewer pixels than its header says');
  return (source, frame) => readRange(inflated ?? source, pixelsAt + frame * frameBytes, frameBytes);
}

/** The table of offsets is often empty, so a frame that has several fragments is found by how it begins. */
async function fragmentsByFrame(source: ByteSource, file: ImageFile): Promise<[at: number, length: number][][]> {
  const frames: [number, number][][] = [];
  for (let at = file.pixelsAt, isTable = true; ; isTable = false) {
    const head = await readRange(source, at, 2 * ITEM_HEADER_BYTES);
    if (head.length < ITEM_HEADER_BYTES || !hasSignature(head, ITEM)) break;
    const [start, length] = [at + ITEM_HEADER_BYTES, dataViewOf(head).getUint32(4, true)];
    at = start + length;
    if (at > source.size) throw cutShort('it ends inside its pixels');
    if (isTable) continue;
    const isStart =
      file.format.coding === 'RLE' || IMAGE_STARTS.some((mark) => hasSignature(head, mark, ITEM_HEADER_BYTES));
    if (frames.length === 0 || (isStart && frames.length < file.frameCount)) frames.push([]);
    frames[frames.length - 1].push([start, length]);
  }
  if (frames.length < file.frameCount)
    throw cutShort(`it holds ${counted(frames.length, 'frame')} of ${file.frameCount}`);
  return frames;
}
