import { startsWith } from '../signatures.ts';

export function isPly(head: Uint8Array): boolean {
  return startsWith(head, /^\s*ply[ \t]*[\r\n]/i);
}
