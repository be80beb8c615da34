import { dataViewOf } from '../../core/scalars.ts';
import { looksLikeText, startsWith } from '../signatures.ts';

export const STL_HEADER_BYTES = 84;
export const STL_TRIANGLE_BYTES = 50;

/** Binary STL has no signature, and may even begin with "solid"; its size gives it away. */
export function isBinaryStl(head: Uint8Array, size: number): boolean {
  return (
    size >= STL_HEADER_BYTES && size === STL_HEADER_BYTES + STL_TRIANGLE_BYTES * dataViewOf(head).getUint32(80, true)
  );
}

export function isTextStl(head: Uint8Array): boolean {
  return startsWith(head, /^\s*solid/i) && looksLikeText(head.subarray(STL_HEADER_BYTES - 4));
}
