// npm run bench:bundle [-- PLATFORM [FOLDER]]: a folder in which "node bench.js" runs the comparison with nothing installed.
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build, install } from './setup/project.mjs';
import { announce, main, ROOT, SetupError } from './setup/shell.mjs';

const DAWN = join('node_modules', 'webgpu');

main(() => {
  install();
  const own = `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`;
  const [platform = own, parent = join(ROOT, 'release')] = process.argv.slice(2);
  const platforms = readdirSync(join(ROOT, DAWN, 'dist'));
  if (!platforms.includes(platform)) throw new SetupError(`The platforms are: ${platforms.join(', ')}.`);
  build(['cli', 'portable']);

  const folder = resolve(parent, `meshwright-bench-${platform}`);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(ROOT, 'dist', 'portable'), folder, { recursive: true });
  cpSync(join(ROOT, 'dist', 'cli'), join(folder, 'cli'), { recursive: true });
  for (const part of ['index.js', 'package.json', 'LICENSE.md', join('dist', platform)])
    cpSync(join(ROOT, DAWN, part), join(folder, DAWN, part), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }\n');
  announce(`Copy ${folder} to the other machine, and there run "node bench.js".`);
  return 0;
});
