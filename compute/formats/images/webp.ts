import createDecoder, { type WebPModule } from '@jsquash/webp/codec/dec/webp_dec.js';
import decoderUrl from '@jsquash/webp/codec/dec/webp_dec.wasm?url&inline';
import { InputError } from '../../core/errors.ts';
import { startEmscripten } from '../../parallel/wasm.ts';
import { DAMAGED } from '../photos/photo.ts';

/** An instance of libwebp, which gives red, green, blue and opacity. Its memory goes when it does. */
export async function startWebpDecoder(): Promise<(bytes: Uint8Array) => { width: number; data: Uint8ClampedArray }> {
  const decoder = await startEmscripten<WebPModule>(createDecoder, decoderUrl);
  return (bytes) => {
    const image = decoder.decode(bytes as BufferSource);
    if (!image) throw new InputError(DAMAGED);
    return image;
  };
}
