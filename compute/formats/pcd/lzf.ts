import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { type ByteSource, readRange } from '../io/files.ts';

/** How far back a copy may reach. */
const WINDOW_BYTES = 8192;
const [MAX_STEP_INPUT, MAX_STEP_OUTPUT] = [33, 264];
/** Three bytes can stand for the longest copy. */
export const MAX_LZF_RATIO = MAX_STEP_OUTPUT / 3;

/** Expands `size` bytes of LZF from `start`, in pieces that share one buffer. */
export async function* inflateLzf(source: ByteSource, start: number, size: number): AsyncGenerator<Uint8Array> {
  const output = new Uint8Array(WINDOW_BYTES + 2 * MEGABYTE + MAX_STEP_OUTPUT);
  let kept = 0;
  for (let done = 0; done < size; ) {
    const input = await readRange(source, start + done, Math.min(MEGABYTE, size - done));
    const [read, end] = expand(input, input.length - (done + input.length < size ? MAX_STEP_INPUT : 0), output, kept);
    done += read;
    yield output.subarray(kept, end);
    kept = Math.min(end, WINDOW_BYTES);
    output.copyWithin(0, end - kept, end);
  }
}

function expand(input: Uint8Array, inputEnd: number, output: Uint8Array, first: number): [read: number, end: number] {
  let [at, out] = [0, first];
  while (at < inputEnd && out < output.length - MAX_STEP_OUTPUT) {
    const control = input[at++];
    if (control < 32) {
      for (const end = at + control + 1; at < end; ) output[out++] = input[at++];
    } else {
      const length = 2 + (control >> 5) + (control >> 5 === 7 ? input[at++] : 0);
      let from = out - ((control & 31) << 8) - input[at++] - 1;
      if (!(from >= 0)) throw new InputError('the compressed points are damaged');
      for (const end = out + length; out < end; ) output[out++] = output[from++];
    }
  }
  if (at > input.length) throw new InputError('the compressed points are damaged');
  return [at, out];
}
