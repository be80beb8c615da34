import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { LineScanner } from '../../compute/formats/text/line-scanner.ts';
import { countDifferences } from '../support/contents.ts';

async function scanNumbers(text) {
  const bytes = new TextEncoder().encode(text);
  const scanner = new LineScanner({
    size: bytes.length,
    read: async (offset, into) => into.set(bytes.subarray(offset, offset + into.length)),
  });
  const numbers = [];
  while (await scanner.advanceLine()) while (scanner.hasMore()) numbers.push(scanner.number());
  return { numbers, lines: scanner.line };
}

test.each(['\n', '\r\n', '\r'])(
  'numbers equal what Number() gives, across blocks, with %j line ends',
  async (lineEnd) => {
    const random = seededRandom(1);
    const words = Array.from({ length: 150_000 }, (_, i) => {
      const value = (random() - 0.5) * 10 ** (60 * random() ** 4 * Math.sign(random() - 0.5));
      return [value.toFixed(i % 12), value.toExponential(i % 20), String(value)][i % 3];
    });
    const { numbers, lines } = await scanNumbers(words.join(lineEnd));
    expect(countDifferences(numbers, words.map(Number))).toBe(0);
    expect(lines).toBe(words.length);
  },
);

test('a line longer than a block is read whole', async () => {
  const { numbers, lines } = await scanNumbers(`1\n${'2.5 '.repeat(700_000)}\n3`);
  expect([numbers.length, numbers.at(-2), numbers.at(-1), lines]).toEqual([700_002, 2.5, 3, 3]);
});

test("other programs' spellings of values that are not finite are understood", async () => {
  expect((await scanNumbers('nan -nan(ind) 1.#QNAN -1.#INF00 Infinity .5 5.')).numbers).toEqual([
    NaN,
    NaN,
    NaN,
    -Infinity,
    Infinity,
    0.5,
    5,
  ]);
});

test.each(['-', '.', '1e', '1.2.3', '1,2,3', '0x10', 'e5'])('%j is not a number', async (word) => {
  await expect(scanNumbers(`1\n${word}\n`)).rejects.toThrow(`line 2: "${word}" is not a number`);
});
