import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { announce, capture, isOnPath, isRoot, SetupError } from './shell.mjs';

/** Debian packages, each with a test of whether what it provides is present. @typedef {Record<string, () => boolean>} Needs */

/** @param {string} name */
const library = (name) => () =>
  (spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).stdout ?? name).includes(name);

/** @type {Needs} */
export const VULKAN = { libvulkan1: library('libvulkan.so.1') };

/** @type {Needs} */
export const DESKTOP = {
  ...VULKAN,
  'libgtk-3-0': library('libgtk-3.so.0'),
  libnss3: library('libnss3.so'),
  libasound2: library('libasound.so.2'),
  libgbm1: library('libgbm.so.1'),
  'fonts-dejavu-core': () => existsSync('/usr/share/fonts'),
};

/** @type {Needs} */
export const VIRTUAL_DISPLAY = { xvfb: () => isOnPath('xvfb-run'), xauth: () => isOnPath('xauth') };

/** What the ANGLE libraries of Debian's Chromium link to. @type {Needs} */
export const ANGLE = { libxnvctrl0: library('libXNVCtrl.so.0') };

let hasUpdated = false;

export function updatePackageLists() {
  if (hasUpdated || !isRoot) return;
  announce('Updating the lists of Debian packages.');
  capture('apt-get', ['update']);
  hasUpdated = true;
}

/**
 * Installs what is missing if this is root already. Otherwise it fails with the one command to run.
 * @param {Needs} needs
 */
export function ensureSystemPackages(needs) {
  if (process.platform !== 'linux') return;
  const missing = Object.keys(needs).filter((name) => !needs[name]());
  if (missing.length === 0) return;
  if (!isOnPath('apt-get'))
    throw new SetupError(`Install this system's equivalents of these Debian packages: ${missing.join(' ')}`);
  updatePackageLists();
  const install = ['install', '-y', '--no-install-recommends', ...missing.map(currentName)];
  if (!isRoot)
    throw new SetupError(
      `System packages are missing. Run this, then try again:\n  sudo apt-get update && sudo apt-get ${install.join(' ')}`,
    );
  announce(`Installing Debian packages: ${missing.join(' ')}.`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // A new machine may still be running its own updates.
  capture('apt-get', ['-o', 'DPkg::Lock::Timeout=120', ...install], { env });
}

/**
 * Debian 13 and Ubuntu 24.04 renamed some libraries with a suffix.
 * @param {string} name
 */
function currentName(name) {
  return spawnSync('apt-cache', ['show', `${name}t64`]).status === 0 ? `${name}t64` : name;
}
