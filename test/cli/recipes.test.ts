import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { quoteWord } from '../../compute/tools/recipes/command-text.ts';
import { json, run } from '../support/command.ts';
import { ball, cube } from '../support/shapes.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

const recipe = (name, content) => file(name, `\uFEFF${JSON.stringify(content)}`);
const listing = (name) => readdirSync(join(folder, name)).sort();
await write(await buildMesh(newJob(), ball(8)), 'in/ball.ply');
await write(await buildMesh(newJob(), ball(6)), 'in/ball.obj');
await write(await buildMesh(newJob(), ball(5)), 'in/zé 1.stl');
await write(
  await buildMesh(
    newJob(),
    cube(1, ([x, y, z]) => [10 * x, 20 * y, 30 * z]),
  ),
  'brick.stl',
);
file('in/broken.ply', 'ply\nformat ascii 1.0\n');
file('in/notes.txt', 'not a model');

test('a recipe goes through a folder, past a bad file, and then skips what is done', async () => {
  recipe('small.json', {
    steps: [
      { tool: 'decimate', parameters: { triangles: 100 } },
      { tool: 'transform', parameters: { move: [50, 0, 0] } },
    ],
  });
  const first = run('run small.json in --out-dir out --json');
  expect(first.status).toBe(1);
  expect(first.stderr).toMatch(/^meshwright: in.broken\.ply: /m);
  const { done, failed, files } = JSON.parse(first.stdout);
  expect([done, failed, files.map(({ triangles }) => triangles)]).toEqual([3, 1, [100, 100, undefined, 100]]);
  expect(listing('out')).toEqual(['ball-obj.obj', 'ball-ply.ply', 'zé 1.stl']);
  expect((await read(join(folder, 'out/zé 1.stl'))).data.bounds.min[0]).toBeCloseTo(49, 0);

  await write(await buildMesh(newJob(), ball(7)), 'in/broken.ply');
  expect(json('run small.json in --out-dir out --backend cpu')).toMatchObject({ done: 1, skipped: 3, failed: 0 });
});

test('a step may take an earlier step, the input, or a file beside the recipe', () => {
  const steps = [
    { id: 'far', tool: 'transform', parameters: { move: [0, 0, 9] } },
    { tool: 'merge', inputs: { layers: 'far', 'layers#2': 'input', 'layers#3': { file: '../brick.stl' } } },
  ];
  recipe('recipes/three.json', { steps, output: { extension: 'ply', suffix: '-all' } });
  expect(json('run recipes/three.json in/ball.obj --out-dir three').files).toMatchObject([
    { output: join('three', 'ball-all.ply'), triangles: 876 },
  ]);
});

test.each([
  [{ steps: [{ tool: 'polish' }] }, 'step 1: there is no tool named polish'],
  [{ steps: [{ tool: 'decimate', parameters: { ratio: 7 } }] }, 'step 1: ratio must be'],
  [{ steps: [{ tool: 'clean', inputs: { mesh: 'later' } }] }, 'no earlier step has the id "later"'],
  [{ steps: [{ tool: 'occlusion' }] }, 'needs the input cameras'],
  [{ steps: [], output: { suffix: '/../../escaped' } }, 'output.suffix'],
  [{ steps: [], output: { extension: '../x.ply' } }, 'output.extension'],
  [{ version: 99 }, 'a newer Meshwright'],
])('%j is refused before any file is read', (content, cause) => {
  recipe('bad.json', content);
  const { status, stderr } = run('run bad.json in --out-dir never');
  expect([status, stderr.split('\n').length, listing('.').includes('never')]).toEqual([1, 2, false]);
  expect(stderr).toContain(cause);
});

test('a result never takes the place of its own input', () => {
  recipe('none.json', { steps: [{ tool: 'transform', parameters: { scale: 2 } }] });
  const before = readFileSync(join(folder, 'brick.stl'));
  expect(run('run none.json brick.stl --out-dir . --force').stderr).toContain('would replace it');
  expect(readFileSync(join(folder, 'brick.stl'))).toEqual(before);
});

test('known units go to GLB in metres with y up, and come back to STL in millimetres with z up', async () => {
  const { status, stderr } = run('convert brick.stl -o brick.glb --units mm');
  expect([status, stderr]).toEqual([0, expect.stringContaining('0.01 x 0.03 x 0.02 m with y up')]);
  const { min, max } = (await read(join(folder, 'brick.glb'))).data.bounds;
  expect([...min, ...max].map((value) => Math.round(1e6 * value) + 0)).toEqual([0, 0, -20_000, 10_000, 30_000, 0]);
  expect(JSON.parse(run('convert brick.glb -o back.stl --json').stdout).size.map(Math.round)).toEqual([10, 20, 30]);
  expect(json('convert brick.glb -o same.stl --keep-coordinates').max[1]).toBeCloseTo(0.03, 6);
  expect(json('convert brick.stl -o unknown.glb').max).toEqual([10, 20, 30]);
  expect(json('convert brick.stl -o inches.ply --units in --to-units mm').max).toEqual([254, 508, 762]);
  expect(run('convert brick.stl -o never.ply --to-units mm').status).toBe(2);
});

test.skipIf(process.platform === 'win32')('a shell gives back each quoted word as it was', () => {
  const words = ['plain.ply', 'two words', "it's", '$(echo no)', '`x`;*', 'é\\"', '-1,2,3', '~'];
  const { stdout } = spawnSync(
    'sh',
    ['-c', `printf '%s\\n' ${words.map((word) => quoteWord(word, 'posix')).join(' ')}`],
    { encoding: 'utf8' },
  );
  expect(stdout.trimEnd().split('\n')).toEqual(words);
});
