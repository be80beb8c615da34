import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { askDoctor } from './project.mjs';
import { announce, capture, isOnPath, SetupError } from './shell.mjs';
import { ensureSystemPackages, VULKAN } from './system-packages.mjs';

/** Gives Node a WebGPU adapter if it can. Failing to is not an error: the tools then run on the CPU. */
export function tryToSetUpAdapter() {
  if (process.platform !== 'linux') return;
  try {
    ensureSystemPackages(VULKAN);
    const { backend, lavapipeFolder } = askDoctor();
    if (backend === 'gpu' || existsSync(join(lavapipeFolder, 'share', 'vulkan'))) return;
    if (!isOnPath('micromamba'))
      throw new SetupError('No GPU was found, and installing a software adapter needs micromamba.');
    announce(
      `No GPU was found. Installing lavapipe, a software adapter (300 MB, from conda-forge), into ${lavapipeFolder}.`,
    );
    rmSync(lavapipeFolder, { recursive: true, force: true });
    capture('micromamba', ['create', '--yes', '--prefix', lavapipeFolder, '--channel', 'conda-forge', 'mesa-lavapipe']);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    announce(`${error.message}\nGoing on without it.`);
  }
}
