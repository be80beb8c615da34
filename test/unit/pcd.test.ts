import { expect, test } from 'vitest';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { hasRealFiles, realFile } from '../support/real-files.ts';
import { file, read } from '../support/workspace.ts';

function header(encoding, count, fields = 'x y z _ rgba ring\nSIZE 4 4 4 1 4 2\nTYPE F F F U U I\nCOUNT 1 1 1 4 1 2') {
  return Buffer.from(
    `# .PCD v0.7\nVERSION 0.7\nFIELDS ${fields}\nWIDTH ${count}\nHEIGHT 1\nPOINTS ${count}\nDATA ${encoding}\n`,
  );
}

/** LZF that copies a repeat of the last eight bytes, and spells out all else. */
function compressed(plain) {
  const output = [];
  for (let at = 0; at < plain.length; ) {
    let length = 0;
    while (at >= 8 && length < 264 && at + length < plain.length && plain[at + length] === plain[at + length - 8])
      length++;
    if (length >= 9) output.push(7 << 5, length - 9, 7);
    else {
      length = Math.min(32, plain.length - at);
      output.push(length - 1, ...plain.subarray(at, at + length));
    }
    at += length;
  }
  return Buffer.concat([Buffer.from(Uint32Array.of(output.length, plain.length).buffer), Buffer.from(output)]);
}

function pcdFile(encoding, count) {
  const rows = Array.from({ length: count }, (_, i) => [i === 1 ? Number.NaN : i, i / 2, 7, 0xff102030, -3, i % 100]);
  const column = (type, ...places) => Buffer.from(type.from(rows.flatMap((row) => places.map((c) => row[c]))).buffer);
  const columns = [...[0, 1, 2].map((c) => column(Float32Array, c)), column(Uint32Array, 3), column(Int16Array, 4, 5)];
  const record = (i) => columns.map((bytes) => bytes.subarray(4 * i, 4 * i + 4)).toSpliced(3, 0, Buffer.alloc(4));
  const bodies = {
    ascii: () => Buffer.from(rows.map((row) => `${row.join(' ')}\r\n`).join('')),
    binary: () => Buffer.concat(rows.flatMap((_, i) => record(i))),
    binary_compressed: () => compressed(Buffer.concat(columns)),
  };
  return { bytes: Buffer.concat([header(encoding, count), bodies[encoding]()]), rows: rows.toSpliced(1, 1) };
}

test.each([
  ['ascii', 500],
  ['binary', 500],
  ['binary_compressed', 120_000],
])('%s gives its fields, without padding or NaN points', async (encoding, count) => {
  const { bytes, rows } = pcdFile(encoding, count);
  const { data, warnings } = await read(file('cloud.bin', bytes));
  expect(warnings).toEqual(['dropped 1 point with NaN or infinite coordinates']);
  expect(data.attributes.map(({ name }) => name)).toEqual(['color', 'alpha', 'ring']);
  expect(
    countDifferences(
      await valuesOf(data, 'position'),
      rows.flatMap((row) => row.slice(0, 3)),
    ),
  ).toBe(0);
  expect(
    countDifferences(
      await valuesOf(data, 'ring'),
      rows.flatMap((row) => row.slice(4)),
    ),
  ).toBe(0);
  expect((await valuesOf(data, 'color')).slice(-3)).toEqual([0x10, 0x20, 0x30]);
});

test.each([
  ['binary cut short', pcdFile('binary', 10).bytes.subarray(0, -30), 'promises 10 points, but it holds 8'],
  ['text cut short', pcdFile('ascii', 10).bytes.subarray(0, -25), 'promises 10 points, but it holds 9'],
  [
    'compressed and cut short',
    pcdFile('binary_compressed', 10).bytes.subarray(0, -3),
    'ends inside its compressed points',
  ],
  ['claiming four billion points', header('binary_compressed', 4e9), 'promises 4,000,000,000 points, too many'],
  ['with a vast field', header('binary', 0, 'x\nCOUNT 4000000000'), 'the PCD field "x" has no usable'],
  ['with a word for a number', `${header('ascii', 2, 'x y z')}1 2 3\n1 b 3\n`, 'line 9: "b" is not a number'],
])('a file %s is refused', async (_, bytes, message) => {
  await expect(read(file('bad.pcd', bytes))).rejects.toThrow(message);
});

test.skipIf(!hasRealFiles)('the three encodings of a real file give the same colours', async () => {
  const colors = async (name) => valuesOf((await read(realFile(`clouds/${name}.pcd`))).data, 'color');
  expect(await colors('ascii')).toEqual(await colors('binary'));
  expect(await colors('binary_compressed')).toEqual(await colors('binary'));
});
