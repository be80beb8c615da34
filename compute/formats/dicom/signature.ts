import { hasSignature } from '../io/files.ts';
import { extensionOf } from '../io/paths.ts';

export const PREAMBLE_BYTES = 128;
/** Files that lie by the thousand in folders of tiles and photos, and the viewer that comes on a hospital's disc. */
const OTHER_EXTENSIONS = /^(la[sz]|e57|ply|stl|obj|glb|xyz|csv|txt|xml|json|gz|jpe?g|png|tiff?|dll|exe|html?|pdf)$/;

export function hasPreamble(head: Uint8Array): boolean {
  return hasSignature(head, 'DICM', PREAMBLE_BYTES);
}

/** Older archives leave out the preamble, and begin with one of the first elements of group 0008. */
export function isDicom(head: Uint8Array): boolean {
  const isBare = hasSignature(head, '\x08\0') && [0x00, 0x05, 0x08, 0x12, 0x16].includes(head[2]) && head[3] === 0;
  return hasPreamble(head) || (isBare && head[7] === 0);
}

/** Whether a name leaves it open that a file is DICOM, or that a folder holds some. Most have no extension at all. */
export function mayBeDicom(path: string): boolean {
  return !OTHER_EXTENSIONS.test(extensionOf(path));
}
