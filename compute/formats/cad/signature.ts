import { startsWith } from '../signatures.ts';

/** Each line of IGES has its section's letter in column 73, and then its number. */
export function isIges(head: Uint8Array): boolean {
  return startsWith(head, /^[^\r\n]{72}S[ 0]{6}1/);
}
