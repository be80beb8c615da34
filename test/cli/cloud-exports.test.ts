import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, run } from '../support/command.ts';
import { file, folder } from '../support/workspace.ts';

file('deep.xyz', 'x y z red green blue\n0 0 0 51200 25600 12800\n1000 2000 3000 0 0 65535\n');
const redOf = (name) => /property (\w+) red/.exec(readFileSync(join(folder, name), 'latin1'))[1];

test('a flag or a recipe keeps 16-bit colours in PLY', () => {
  const steps = [{ tool: 'transform', parameters: { move: [1, 0, 0] } }];
  file('keep.json', JSON.stringify({ steps, output: { extension: 'ply', colorBits: 16 } }));
  json('convert deep.xyz -o plain.ply');
  json('convert deep.xyz -o flag.ply --color-bits 16');
  json('run keep.json deep.xyz --out-dir kept');
  expect(['plain.ply', 'flag.ply', 'kept/deep.ply'].map(redOf)).toEqual(['uchar', 'ushort', 'ushort']);
});

test('E57 is written in metres', () => {
  expect(run('convert deep.xyz --units mm -o metres.e57'.split(' ')).stderr).toContain('written 1 x 2 x 3 m');
  expect(json('info metres.e57')).toMatchObject({ units: 'm', max: [1, 2, 3] });
});
