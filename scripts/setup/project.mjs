import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, capture, ROOT, run, SetupError } from './shell.mjs';

const MODULES = join(ROOT, 'node_modules');
const STAMP = join(MODULES, '.meshwright-lock');

export function installAndBuild() {
  install();
  build();
}

/** Installs the npm packages if they are missing or the lockfile has changed. */
export function install() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    throw new SetupError(`Node 20.19 or later is needed; this is ${process.version}.`);

  const lock = createHash('sha256')
    .update(readFileSync(join(ROOT, 'package-lock.json')))
    .digest('hex');
  const isCurrent = existsSync(STAMP)
    ? readFileSync(STAMP, 'utf8') === lock
    : existsSync(join(MODULES, '.package-lock.json'));
  if (!isCurrent) {
    announce('Installing the npm packages of package-lock.json into node_modules/.');
    // "npm pack" passes its own --dry-run and --json on, and its output may be being read.
    const args = ['ci', '--include=dev', '--loglevel=error', '--dry-run=false', '--json=false'];
    if (run('npm', args, { shell: process.platform === 'win32', stdio: ['inherit', 2, 2] }) !== 0)
      throw new SetupError('"npm ci" failed.');
  }
  writeFileSync(STAMP, lock);
}

/** @param {string[]} targets The usual ones, if there is none. */
export function build(targets = []) {
  if (run(process.execPath, [join(ROOT, 'scripts', 'build.mjs'), ...targets]) !== 0)
    throw new SetupError('The build failed.');
}

/**
 * What `meshwright doctor` finds. It is also the one source of where downloads are kept.
 * @returns {{ backend: 'gpu' | 'cpu', cacheFolder: string, lavapipeFolder: string }}
 */
export function askDoctor() {
  return JSON.parse(capture(process.execPath, [join(ROOT, 'dist', 'cli', 'meshwright.js'), 'doctor', '--json']));
}
