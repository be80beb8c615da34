import { InputError } from '../../core/errors.ts';
import type { NumberArray } from '../../core/scalars.ts';
import { defineLoop } from '../../parallel/parallel-for.ts';
import { DECODERS, type FrameDecoder } from './codecs.ts';
import type { Coding, PixelFormat } from './pixel-format.ts';

export interface EncodedFrame {
  /** Where it lies in `encoded`. */
  start: number;
  end: number;
  format: PixelFormat & { coding: Coding };
  /** Applied to each pixel. */
  scale: number;
  offset: number;
  /** What a message calls it. */
  name: string;
}

interface Batch {
  encoded: Uint8Array;
  frames: EncodedFrame[];
  /** Gets each frame's pixels in turn. */
  values: NumberArray;
}

export const DECODE_FRAMES = defineLoop('decode-frames', ({ encoded, frames, values }: Batch) => {
  const decoders = new Map<Coding, FrameDecoder>();
  return async (first, end): Promise<void> => {
    for (let index = first; index < end; index++) {
      const frame = frames[index];
      const { format } = frame;
      const count = format.columns * format.rows;
      const decode = decoders.get(format.coding) ?? (await DECODERS[format.coding]());
      decoders.set(format.coding, decode);
      try {
        const { pixels, bits = format.bitsStored } = await decode(encoded.slice(frame.start, frame.end), format);
        if (pixels.length !== count) throw new RangeError();
        storeValues(pixels, bits, frame, values.subarray(index * count, (index + 1) * count));
      } catch (error) {
        throw new InputError(
          `${frame.name}: ${error instanceof InputError ? error.message : 'its pixels are damaged'}`,
        );
      }
    }
  };
});

/** The bits above a pixel's value may hold an overlay, and need not repeat its sign. */
function storeValues(
  pixels: NumberArray,
  bits: number,
  { format, scale, offset }: EncodedFrame,
  values: NumberArray,
): void {
  const unused = 32 - bits;
  if (format.isSigned)
    for (let at = 0; at < values.length; at++) values[at] = ((pixels[at] << unused) >> unused) * scale + offset;
  else for (let at = 0; at < values.length; at++) values[at] = ((pixels[at] << unused) >>> unused) * scale + offset;
}
