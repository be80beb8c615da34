import { hasSignature } from '../io/files.ts';

export const PNG = 'image/png';
export const JPEG = 'image/jpeg';
export const WEBP = 'image/webp';
export const KTX2 = 'image/ktx2';

export interface ImageType {
  name: string;
  mediaType: string;
  extension: string;
  recognises: (head: Uint8Array) => boolean;
}

/** "BM" alone begins too many other files, so the size of the header that follows is checked too. */
const BMP_HEADER_SIZES = [12, 40, 52, 56, 108, 124];

export const IMAGE_TYPES: ImageType[] = [
  { name: 'PNG', mediaType: PNG, extension: 'png', recognises: (head) => hasSignature(head, '\x89PNG\r\n\x1a\n') },
  { name: 'JPEG', mediaType: JPEG, extension: 'jpg', recognises: (head) => hasSignature(head, '\xff\xd8\xff') },
  {
    name: 'WebP',
    mediaType: WEBP,
    extension: 'webp',
    recognises: (head) => hasSignature(head, 'RIFF') && hasSignature(head, 'WEBP', 8),
  },
  { name: 'KTX2', mediaType: KTX2, extension: 'ktx2', recognises: (head) => hasSignature(head, '\xabKTX 20\xbb') },
  {
    name: 'TIFF',
    mediaType: 'image/tiff',
    extension: 'tif',
    recognises: (head) => hasSignature(head, 'II*\x00') || hasSignature(head, 'MM\x00*'),
  },
  {
    name: 'BMP',
    mediaType: 'image/bmp',
    extension: 'bmp',
    recognises: (head) =>
      hasSignature(head, 'BM') && BMP_HEADER_SIZES.includes(head[14]) && hasSignature(head, '\0\0\0', 15),
  },
];

export function imageTypeOf(head: Uint8Array): ImageType | undefined {
  return IMAGE_TYPES.find(({ recognises }) => recognises(head));
}
