import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or what a byte-order mark says. A byte that is not valid there becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** As `decodeText`, for text that arrives in pieces and begins with `head`. */
export function streamDecoder(head: Uint8Array): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(head) ?? 'utf-8');
}
