// npm start [-- FILES]
import { resolve } from 'node:path';
import { ensureElectron, hasDisplay, sandboxFlags } from './setup/electron.mjs';
import { installAndBuild } from './setup/project.mjs';
import { main, ROOT, run, SetupError } from './setup/shell.mjs';
import { DESKTOP, ensureSystemPackages } from './setup/system-packages.mjs';

main(() => {
  installAndBuild();
  ensureSystemPackages(DESKTOP);
  const electron = ensureElectron();
  if (!hasDisplay) throw new SetupError('There is no display to open the editor on. "npm run demo" needs none.');
  const args = process.argv
    .slice(2)
    .map((word) => (word.startsWith('-') ? word : resolve(process.env.INIT_CWD ?? '.', word)));
  return run(electron, [...sandboxFlags(electron), ROOT, ...args]);
});
