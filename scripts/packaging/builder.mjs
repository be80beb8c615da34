import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build, Platform } from 'electron-builder';
import { ROOT } from '../setup/shell.mjs';
import { builderConfig } from './config.mjs';

/**
 * electron-builder is given the Electron that set-up found, so that it downloads none.
 * @param {string} electron
 * @param {string} output
 */
function optionsFor(electron, output) {
  const folder = dirname(electron).replace(/[/\\]Electron\.app[/\\].*/, '');
  const electronVersion = readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  const config = { ...builderConfig(), directories: { output }, electronDist: folder, electronVersion };
  return { projectDir: ROOT, publish: /** @type {const} */ ('never'), config };
}

/**
 * Lays out the built app for this system, unpacked, and returns its folder.
 * @param {string} electron The path of an Electron program.
 * @param {string} output
 */
export async function layOutApp(electron, output) {
  const options = optionsFor(electron, output);
  let folder = '';
  options.config.afterPack = ({ appOutDir }) => {
    folder = appOutDir;
  };
  await build({ ...options, targets: Platform.current().createTarget('dir') });
  return folder;
}

/**
 * Returns the files that it made.
 * @param {string} electron
 * @param {string} output
 * @param {{ target: string, app: string }} [only] One target, from an app that is laid out already.
 */
export function buildInstallers(electron, output, only) {
  const targets = Platform.current().createTarget(only?.target);
  return build({ ...optionsFor(electron, output), targets, prepackaged: only?.app });
}
