import { decode } from 'fast-png';
import { InputError } from '../../core/errors.ts';
import { decodeImage, imageSize } from '../images/codecs.ts';
import { DAMAGED, type PhotoHeader, type Raster } from './photo.ts';

const [DEPTH_AT, COLOR_TYPE_AT] = [24, 25];
const [HAS_PALETTE, HAS_COLOR] = [1, 2];

export function readPngHeader(head: Uint8Array): PhotoHeader {
  if (head.length <= COLOR_TYPE_AT) throw new InputError(DAMAGED);
  const [width, height] = imageSize(head);
  const bands = head[COLOR_TYPE_AT] & HAS_COLOR ? 3 : 1;
  const type = head[DEPTH_AT] === 16 ? 'uint16' : 'uint8';
  return { width, height, bands, type, isPicture: bands === 3 || type === 'uint8', orientation: 1 };
}

export function decodePng(bytes: Uint8Array): Raster {
  if (bytes[DEPTH_AT] < 8 || bytes[COLOR_TYPE_AT] & HAS_PALETTE) {
    const { width, height, data } = decodeImage(bytes);
    return { width, height, channels: 4, hasAlpha: true, samples: data };
  }
  const { width, height, channels, data } = decode(bytes);
  return { width, height, channels, hasAlpha: channels % 2 === 0, samples: data as Uint8Array | Uint16Array };
}
