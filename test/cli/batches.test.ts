import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createSession } from '../../compute/hosts/node/library/session.ts';
import { COMMAND, env } from '../support/command.ts';
import { file, folder } from '../support/workspace.ts';

process.env.MESHWRIGHT_CACHE = join(folder, 'cache');
const recipe = file('copy.json', JSON.stringify({ steps: [], output: { extension: 'off' } }));

/** A triangle whose width tells which input it is. */
function model(name, width) {
  const corners = `0 0 0\n${width} 0 0\n0 1 0\n`;
  const properties = [...'xyz'].map((axis) => `property float ${axis}\n`).join('');
  const faces = 'element face 1\nproperty list uchar int vertex_indices\n';
  return file(
    name,
    name.endsWith('.obj')
      ? `${corners.replace(/^(?=\d)/gm, 'v ')}f 1 2 3\n`
      : `ply\nformat ascii 1.0\nelement vertex 3\n${properties}${faces}end_header\n${corners}3 0 1 2\n`,
  );
}

function command(from, words) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...words, '--json'], {
    cwd: join(folder, from),
    env: { ...env, MESHWRIGHT_CACHE: process.env.MESHWRIGHT_CACHE },
    encoding: 'utf8',
  });
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

/** For each input: its status, its result's path in `out`, and the width of what lies there. */
function batch(from, inputs, out, ...flags) {
  const { files } = command(from, ['run', recipe, ...inputs, '--out-dir', join(folder, out), ...flags]);
  return files.map(({ status, output, error }) => {
    if (error) return error;
    const path = resolve(folder, from, output);
    const width = /^(\S+) 0 0\n0 1 0$/m.exec(readFileSync(path, 'utf8'))[1];
    return `${status} ${relative(join(folder, out), path).replaceAll('\\', '/')} ${width}`;
  });
}

test('results mirror the folders, and keep their places whichever inputs a run lists', () => {
  for (const number of [1, 2, 3]) model(`a/patients/p${number}/ct.ply`, number);
  model('a/patients/phantom.ply', 4);
  expect(batch('a', ['patients/p2/ct.ply'], 'a/out')).toEqual(['done p2/ct.off 2']);
  expect(batch('.', [join(folder, 'a/patients/p3')], 'a/out')).toEqual(['done p3/ct.off 3']);
  expect(batch('a/patients', ['p3/ct.ply', 'p1/ct.ply', './p1/../p1/ct.ply'], 'a/out')).toEqual([
    'skipped p3/ct.off 3',
    'done p1/ct.off 1',
  ]);
  if (process.platform !== 'win32') symlinkSync('..', join(folder, 'a/patients/p1/loop'));
  expect(batch('a', ['patients'], 'a/out')).toEqual([
    'skipped p1/ct.off 1',
    'skipped p2/ct.off 2',
    'skipped p3/ct.off 3',
    'done phantom.off 4',
  ]);
  expect(readdirSync(join(folder, 'a/out')).sort()).toEqual(['p1', 'p2', 'p3', 'phantom.off']);
});

test("a plain name keeps its result's name, unless that is another input's", () => {
  model('b/p1/day/ct.ply', 1);
  model('b/p2/day/ct.ply', 2);
  model('b/p1/day/ct.obj', 3);
  expect(batch('b/p1/day', ['ct.ply'], 'b/out')).toEqual(['done ct.off 1']);
  expect(batch('b/p2/day', ['ct.ply'], 'b/out', '--force')).toEqual(['done p2/day/ct.off 2']);
  expect(batch('b/p1/day', ['ct.obj'], 'b/out')).toEqual(['done ct-obj.off 3']);
  expect(batch('b/p1/day', ['ct.ply'], 'b/out')).toEqual(['skipped ct.off 1']);
  rmSync(process.env.MESHWRIGHT_CACHE, { recursive: true });
  expect(batch('b/p2/day', ['ct.ply'], 'b/out')).toEqual(['skipped p2/day/ct.off 2']);
});

test('another scan under the same name is not given the earlier result', () => {
  model('c/scan.ply', 1);
  expect(batch('c', ['scan.ply'], 'c/out')).toEqual(['done scan.off 1']);
  model('c/scan.ply', 2);
  expect(batch('c', ['scan.ply'], 'c/out')).toEqual(['done scan.off 2']);
  model('c/scan.ply', 2);
  expect(batch('c', ['scan.ply'], 'c/out')).toEqual(['skipped scan.off 2']);
});

test("an edited recipe makes its results again, and leaves another recipe's alone", () => {
  model('h/scan.ply', 1);
  const scaling = (name, scale) => {
    file(`h/${name}`, JSON.stringify({ steps: [{ tool: 'transform', parameters: { scale } }] }));
    return command('h', ['run', name, 'scan.ply', '--out-dir', 'out']).files[0];
  };
  expect(scaling('first.json', 2).status).toBe('done');
  const { min, max } = scaling('first.json', 3);
  expect(max[0] - min[0]).toBe(3);
  expect(scaling('second.json', 4).error).toContain('another recipe made');
});

test('names that differ only in case get results that differ in more', ({ skip }) => {
  model('d/Scan.ply', 1);
  if (existsSync(join(folder, 'd/scan.ply'))) skip();
  model('d/scan.ply', 2);
  const [first, second] = batch('d', ['Scan.ply', 'scan.ply'], 'd/out');
  expect([first, second]).toEqual(['done scan-ply.off 1', expect.stringMatching(/^done scan-ply-\w+\.off 2$/)]);
  expect(batch('d', ['scan.ply', 'Scan.ply'], 'd/out')).toEqual(
    [second, first].map((line) => line.replace('done', 'skipped')),
  );
});

test('results among the inputs are not taken as inputs', () => {
  model('e/in/a.ply', 1);
  model('e/in/more/a.ply', 2);
  expect(batch('e', ['in'], 'e/in/out')).toEqual(['done a.off 1', 'done more/a.off 2']);
  expect(batch('e', ['in'], 'e/in')).toEqual(['done a.off 1', 'done more/a.off 2']);
  expect(batch('e', ['in'], 'e/in')).toEqual(['skipped a.off 1', 'skipped more/a.off 2']);
});

function tiles(name) {
  return [1, 2].map((tile) => file(`${name}/t${tile}.xyz`, `${tile}.5 0 0\n${tile}.5 1 0\n${tile}.5 0 1\n`));
}

test('a result in a folder of tiles is not one of them', () => {
  const listed = tiles('f');
  file('f/all.xyz', '9.5 9 9\n');
  expect(command('.', ['convert', 'f', '-o', 'f/all.xyz', '--force']).points).toBe(6);
  expect(command('.', ['transform', 'f', '-o', 'f/moved.ply', '--move', '1,0,0']).points).toBe(6);
  expect(command('f', ['convert', '.', '-o', 'all.xyz', '--force']).points).toBe(6);
  for (const name of ['convert', 'merge']) {
    const { status, stderr } = command('.', [name, ...listed, 'f/all.xyz', '-o', 'f/all.xyz', '--force']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('is one of the files that are joined')]);
  }
});

test('nor is it in the library', async () => {
  const listed = tiles('g');
  const session = createSession({ backend: 'cpu' });
  const all = join(folder, 'g/all.xyz');
  for (let round = 0; round < 2; round++) {
    const { model } = await session.run('transform', await session.open(join(folder, 'g')), { move: [1, 0, 0] });
    await model.save(all);
  }
  expect((await session.open(all)).pointCount).toBe(6);
  await expect((await session.open([...listed, all])).save(all)).rejects.toThrow('are joined');
  await session.close();
});
