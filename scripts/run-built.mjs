// npm run demo, npm run bench: sets up for the command line, then runs the named program of dist/dev.
import { join } from 'node:path';
import { tryToSetUpAdapter } from './setup/adapter.mjs';
import { installAndBuild } from './setup/project.mjs';
import { main, ROOT, run } from './setup/shell.mjs';

main(() => {
  const [name, ...args] = process.argv.slice(2);
  installAndBuild();
  tryToSetUpAdapter();
  return run(process.execPath, [join(ROOT, 'dist', 'dev', `${name}.js`), ...args]);
});
