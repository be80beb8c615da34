// Runs the built command in the test file's folder.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { folder } from './workspace.ts';

const root = join(import.meta.dirname, '../..');
export const COMMAND = join(root, JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).bin.meshwright);
export const scratch = join(folder, 'scratch');
mkdirSync(scratch);
export const env = { ...process.env, MESHWRIGHT_SCRATCH: scratch };
export const NO_DRIVER = { VK_ICD_FILENAMES: join(folder, 'no-driver.json') };

export function run(words, extraEnv = {}) {
  const args = Array.isArray(words) ? words : words.split(' ');
  return spawnSync(process.execPath, [COMMAND, ...args], {
    cwd: folder,
    env: { ...env, ...extraEnv },
    encoding: 'utf8',
  });
}

export function json(words, extraEnv) {
  const { status, stdout, stderr } = run([...(Array.isArray(words) ? words : words.split(' ')), '--json'], extraEnv);
  expect(stderr.replace(/^[\w ]+ \d+%\n/gm, '')).toBe('');
  expect(status).toBe(0);
  return JSON.parse(stdout);
}
