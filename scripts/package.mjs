// npm run package: the app, unpacked, in release/.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureElectron } from './setup/electron.mjs';
import { installAndBuild } from './setup/project.mjs';
import { main, ROOT, run } from './setup/shell.mjs';

main(() => {
  installAndBuild();
  const folder = dirname(ensureElectron());
  // An Electron from elsewhere than the npm package is named, so that electron-builder downloads none.
  const given = folder.startsWith(ROOT)
    ? []
    : [
        `--config.electronDist=${folder}`,
        `--config.electronVersion=${readFileSync(join(folder, 'version'), 'utf8').trim()}`,
      ];
  const builder = join(ROOT, 'node_modules', 'electron-builder', 'cli.js');
  return run(process.execPath, [
    builder,
    '--dir',
    '--config',
    join(ROOT, 'resources', 'electron-builder.yml'),
    ...given,
  ]);
});
