import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, capture, ROOT, run, SetupError } from './shell.mjs';

const MODULES = join(ROOT, 'node_modules');
const STAMP = join(MODULES, '.meshwright-lock');

/** Installs the npm packages if they are missing or the lockfile has changed, then builds. */
export function installAndBuild() {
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
    if (run('npm', ['ci', '--include=dev', '--loglevel=error'], { shell: process.platform === 'win32' }) !== 0) {
      throw new SetupError('"npm ci" failed.');
    }
  }
  writeFileSync(STAMP, lock);
  if (run(process.execPath, [join(ROOT, 'scripts', 'build.mjs')]) !== 0) throw new SetupError('The build failed.');
}

/**
 * What `meshwright doctor` finds. It is also the one source of where downloads are kept.
 * @returns {{ backend: 'gpu' | 'cpu', cacheFolder: string, lavapipeFolder: string }}
 */
export function askDoctor() {
  return JSON.parse(capture(process.execPath, [join(ROOT, 'dist', 'cli', 'meshwright.js'), 'doctor', '--json']));
}
