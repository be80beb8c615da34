import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, run } from '../support/command.ts';
import { lasOf, partsOfLas, variableRecord } from '../support/las-file.ts';
import { file, folder } from '../support/workspace.ts';

const bytesIn = (name: string) => readFileSync(join(folder, name));
const keys = Buffer.from(Uint16Array.of(1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633).buffer);

function field(count: number, format = 1) {
  const fill = (row: Buffer, i: number) => {
    row.writeInt32LE(7 * (i % 1000), 0);
    row.writeInt32LE(7 * Math.floor(i / 1000), 4);
    row.writeDoubleLE(3e8 + i, format < 6 ? 20 : 22);
    if (format >= 6) row[16] = 64;
  };
  return lasOf({ format, count, fill, encoding: 1, records: [variableRecord('LASF_Projection', 34735, keys)] });
}

test.each(['laz', 'copc.laz'])('a .%s file is the same on one thread and on three', (extension) => {
  file('large.las', field(620_000));
  const [one, three] = ['1', '3'].map((threads) => {
    json(`convert large.las -o on-${threads}.${extension}`, { MESHWRIGHT_THREADS: threads });
    return bytesIn(`on-${threads}.${extension}`);
  });
  expect(Buffer.compare(one, three)).toBe(0);
});

test('a folder becomes one LAZ file, and a recipe gives each of LAZ and COPC its own format', () => {
  for (const name of ['a', 'b']) file(`tiles/${name}.las`, field(50));
  expect(json('convert tiles -o all.laz').points).toBe(100);
  json('convert tiles -o web.copc.laz');
  const steps = [{ tool: 'transform', parameters: { move: [0, 0, 1] } }];
  file('raise.json', JSON.stringify({ format: 'meshwright-recipe', version: 1, steps, output: { suffix: '-up' } }));
  json('run raise.json all.laz web.copc.laz --out-dir out');
  const [plain, indexed] = ['all-up.laz', 'web-up.copc.laz'].map((name) => partsOfLas(bytesIn(`out/${name}`)));
  expect(plain).toMatchObject({ format: 128 + 1, minor: 2, encoding: 1, scale: [0.01, 0.01, 0.01], count: 100 });
  expect([plain.records[0].payload, indexed.records[0].user]).toEqual([keys, 'copc']);
});

test('a merge that needs point format 6 turns GeoTIFF keys into well-known text', () => {
  file('older.las', field(5));
  file('newer.las', field(5, 6));
  expect(run('merge older.las newer.las -o both.las').status).toBe(0);
  const { format, encoding, records } = partsOfLas(bytesIn('both.las'));
  expect([format, encoding, records.map(({ id }) => id)]).toEqual([6, 17, [2112]]);
  expect(records[0].payload.toString()).toContain('"32633"');
});
