import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { countDifferences, voxelsOf } from '../support/contents.ts';
import { file, read, write } from '../support/workspace.ts';

/** binvox's order: y fastest, then z, then x. */
function binvoxFile([dx, dy, dz], isSet) {
  const pairs = [];
  for (let x = 0; x < dx; x++)
    for (let z = 0; z < dz; z++) for (let y = 0; y < dy; y++) pairs.push(Number(isSet(x, y, z)), 1);
  return Buffer.concat([
    Buffer.from(`#binvox 1\ndim ${dx} ${dz} ${dy}\ntranslate 1 -2 4500000.001\nscale 35\ndata\n`),
    Buffer.from(pairs),
  ]);
}

test.each([[[1, 1, 1]], [[70, 70, 70]], [[35, 70, 9]]])(
  'a grid of %j reads, and is written as a cube with the same voxels',
  async (dims) => {
    const random = seededRandom(2);
    const [dx, dy, dz] = dims;
    // Solid at one end, empty in the middle and speckled at the other: every kind of brick.
    const cells = Array.from(
      { length: dx * dy * dz },
      (_, index) => index % dx < 33 || (index % dx > 65 && random() < 0.5),
    );
    const isSet = (x, y, z) => x < dx && y < dy && z < dz && cells[x + dx * (y + dy * z)];
    const { data } = await read(file('in.binvox', binvoxFile(dims, isSet)));
    const side = Math.max(...dims);
    expect([data.dims, data.origin, data.voxelSize[0]]).toEqual([dims, [1, -2, 4500000.001], 35 / side]);
    expect(
      countDifferences(
        await voxelsOf(data),
        cells.flatMap((cell, index) => (cell ? [index] : [])),
      ),
    ).toBe(0);

    const written = readFileSync((await write(data, 'out.binvox')).path);
    const expected = binvoxFile([side, side, side], isSet);
    const start = expected.indexOf('data\n') + 5;
    expect(written.toString('latin1', 0, start)).toBe(expected.toString('latin1', 0, start));
    const values = (bytes) =>
      [...bytes.subarray(start)].flatMap((value, at, pairs) => (at % 2 === 0 ? Array(pairs[at + 1]).fill(value) : []));
    expect(countDifferences(values(written), values(expected))).toBe(0);
  },
);

test('a file cut short, or with sizes past the limit, is refused', async () => {
  await expect(read(file('cut.binvox', binvoxFile([4, 4, 4], () => true).subarray(0, -10)))).rejects.toThrow(
    'promises 64 voxels, but it holds 59',
  );
  await expect(read(file('huge.binvox', '#binvox 1\ndim 99999 99999 99999\ndata\n'))).rejects.toThrow(
    'three sizes from 1 to 4096',
  );
});
