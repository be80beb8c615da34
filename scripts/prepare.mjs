// npm runs this after installing in a checkout, before packing, and when it installs from a git address.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, install } from './setup/project.mjs';
import { main, ROOT } from './setup/shell.mjs';

main(() => {
  // npm 10 runs this for "npm pack" even when told to run no scripts.
  if (process.env.npm_config_ignore_scripts === 'true') return 0;
  const hasBundler = () => existsSync(join(ROOT, 'node_modules', 'vite'));
  if (!hasBundler() && ['pack', 'publish'].includes(process.env.npm_command ?? '')) install();
  // An install that leaves out the development packages has nothing to build with.
  if (hasBundler()) build(['cli']);
  return 0;
});
