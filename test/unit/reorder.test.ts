import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { gather, scatter } from '../../compute/geometry/reorder.ts';
import { copyStrided } from '../../compute/geometry/strided.ts';

const COUNT = 601;
const SIZES = [1, 2, 3, 4, 6, 8, 11, 12, 13, 24, 27, 67];

/** At an odd address, as a file's records often are. */
function randomBytes(length, random) {
  return Uint8Array.from({ length: length + 1 }, () => 256 * random()).subarray(1);
}

test.each(SIZES)('elements of %i bytes are gathered in an order, and scattered back', (size) => {
  const random = seededRandom(size);
  const bytes = randomBytes(COUNT * size, random);
  const keys = Array.from({ length: COUNT }, random);
  const order = Uint32Array.from(keys.keys()).sort((a, b) => keys[a] - keys[b]);
  const gathered = gather(bytes, size, order);
  expect([...gathered]).toEqual([...order].flatMap((at) => [...bytes.subarray(at * size, (at + 1) * size)]));
  const back = new Uint8Array(bytes.length);
  scatter(gathered, size, order, back);
  expect(Buffer.compare(back, bytes)).toBe(0);
});

test.each(SIZES)('values of %i bytes are copied into records without touching their neighbours', (size) => {
  const [values, stride] = [randomBytes(COUNT * size, seededRandom(size)), size + 3];
  const records = new Uint8Array(COUNT * stride).fill(9);
  copyStrided(values, size, records.subarray(1), stride, size, COUNT);
  const recordOf = (_, at) => [9, ...values.subarray(at * size, (at + 1) * size), 9, 9];
  expect([...records]).toEqual(Array.from({ length: COUNT }, recordOf).flat());
});
