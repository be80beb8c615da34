import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assembleElectron } from './assemble-electron.mjs';
import { askDoctor } from './project.mjs';
import { announce, isOnPath, isRoot, ROOT, SetupError } from './shell.mjs';
import { ANGLE, ensureSystemPackages } from './system-packages.mjs';

const PACKAGE = join(ROOT, 'node_modules', 'electron');

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

function downloaded() {
  const pathFile = join(PACKAGE, 'path.txt');
  const program = existsSync(pathFile) && join(PACKAGE, 'dist', readFileSync(pathFile, 'utf8'));
  return program && existsSync(program) ? program : undefined;
}

/** The path of an Electron program: its makers' own build wherever that can be downloaded. */
export function ensureElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const own = override ? join(override, 'electron') : downloaded();
  if (own) return own;

  const assembled = join(askDoctor().cacheFolder, 'electron-41', 'electron');
  if (!existsSync(assembled)) {
    announce("Downloading Electron's own build into node_modules/electron.");
    spawnSync(process.execPath, [join(PACKAGE, 'install.js')], { stdio: 'ignore', timeout: 600_000 });
    const program = downloaded();
    if (program) return program;
    if (process.platform !== 'linux' || !isOnPath('micromamba') || !isOnPath('apt-get')) {
      throw new SetupError(
        'Electron could not be downloaded. Check the connection, or set ELECTRON_MIRROR or ELECTRON_OVERRIDE_DIST_PATH.',
      );
    }
    announce(
      `That download is unreachable. Assembling Electron 41 from conda-forge and Debian packages, in ${dirname(assembled)}.`,
    );
    assembleElectron(dirname(assembled));
  }
  ensureSystemPackages(ANGLE);
  return assembled;
}

/**
 * The flags that Electron needs on this machine. Chromium's sandbox cannot start as root.
 * @param {string} program
 */
export function sandboxFlags(program) {
  if (isRoot) return ['--no-sandbox'];
  const restriction = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
  const helper = join(dirname(program), 'chrome-sandbox');
  const SETUID = 0o4000;
  if (
    existsSync(restriction) &&
    readFileSync(restriction, 'utf8').trim() === '1' &&
    !(statSync(helper).mode & SETUID)
  ) {
    throw new SetupError(
      `This system lets Chromium's sandbox start only through its helper. Run this, then try again:\n  sudo sh -c 'chown root "${helper}" && chmod 4755 "${helper}"'`,
    );
  }
  return [];
}
