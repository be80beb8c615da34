import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { COMMAND, env, run, scratch } from '../support/command.ts';
import { rotatedBox } from '../support/shapes.ts';
import { file, folder, newJob, write } from '../support/workspace.ts';

await write(await buildMesh(newJob(), rotatedBox(1)), 'box.obj');
await write(await buildTown(newJob(), { points: 1_000_000, lots: 2 }), 'town.las');
await write(flightOver({ lots: 2, columns: 1, rows: 1, width: 200, height: 150 }), 'flight/images.txt');

/** Kills the job in the instant after it has made something whose path holds `DIE_AT`. */
const TRAP = file(
  'trap.cjs',
  `const fs = require('node:fs');
  for (const name of ['mkdtempSync', 'openSync']) {
    const make = fs[name];
    fs[name] = (path, ...rest) => {
      const made = make(path, ...rest);
      if (String(path).includes(process.env.DIE_AT)) process.kill(process.pid, 'SIGKILL');
      return made;
    };
  }
  require('node:module').syncBuiltinESMExports();`,
);

const leftovers = () =>
  readdirSync(folder, { recursive: true }).filter((path) => /meshwright-\w*-\d+-|never/.test(path));

beforeEach(() => rmSync(scratch, { recursive: true, force: true }));

test.runIf(process.platform === 'linux').each([
  ['its scratch folder', join(scratch, 'meshwright-')],
  ['a draft in the import cache', join('meshwright-imports', 'meshwright-')],
  ['its output', '.partial'],
])('a job that is killed just as it has made %s says so and leaves nothing behind', (_, path) => {
  const { status, stderr } = run('occlusion town.las --cameras flight --nearest -o never.las', {
    NODE_OPTIONS: `--require ${JSON.stringify(TRAP)}`,
    DIE_AT: path,
  });
  expect(stderr).toContain('meshwright: the job died (SIGKILL)');
  expect([status, leftovers()]).toEqual([1, []]);
});

const HARD_SIGNALS = file(
  'hard-signals.cjs',
  `require('node:child_process').ChildProcess.prototype.kill = function () { process.kill(this.pid, 'SIGKILL'); };`,
);

test.runIf(process.platform === 'linux').each([
  ['', []],
  [', where any signal to a child kills it, as on Windows', ['--require', HARD_SIGNALS]],
])('a job that is interrupted says so and leaves nothing behind%s', async (_, flags) => {
  const words = 'voxelize box.obj -o never.binvox --resolution 4096'.split(' ');
  const child = spawn(process.execPath, [...flags, COMMAND, ...words], { cwd: folder, env });
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  await expect.poll(() => readdirSync(scratch), { timeout: 30_000 }).toHaveLength(1);
  child.kill('SIGINT');
  const [status] = await closed;
  expect(stderr).toContain('meshwright: cancelled');
  expect([status, leftovers()]).toEqual([1, []]);
});
