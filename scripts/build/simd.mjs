// `NAME.as.ts?simd` imports that file of AssemblyScript, compiled, as a data URL.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { ROOT } from '../setup/shell.mjs';

const QUERY = '?simd';
/** The compiler takes a second or two for each module. */
const CACHE = join(ROOT, 'node_modules', '.cache', 'simd');
const FLAGS = [
  ...['--optimizeLevel', '3', '--shrinkLevel', '0', '--noAssert', '--enable', 'simd,threads'],
  ...['--runtime', 'stub', '--use', 'abort=', '--importMemory', '--noExportMemory', '--sharedMemory'],
  ...['--initialMemory', '1', '--maximumMemory', '65536', '--memoryBase', '16', '--debug'],
];

/**
 * A module's text, and that of all that it imports.
 * @param {string} path
 * @returns {string}
 */
function sourcesOf(path) {
  const text = readFileSync(path, 'utf8');
  const imported = Array.from(text.matchAll(/ from '([^']+)'/g), ([, name]) => resolve(dirname(path), `${name}.ts`));
  return text + imported.map(sourcesOf).join('');
}

/** @param {string} path */
async function compile(path) {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules', 'assemblyscript', 'package.json'), 'utf8'));
  const key = createHash('sha256')
    .update(`${version} ${FLAGS} ${sourcesOf(path)}`)
    .digest('hex');
  const cached = join(CACHE, `${key}.wasm`);
  if (!existsSync(cached)) {
    const { default: asc } = await import('assemblyscript/asc');
    const draft = `${cached}.${process.pid}.wasm`;
    mkdirSync(CACHE, { recursive: true });
    const { error, stderr } = await asc.main([relative(ROOT, path), '--baseDir', ROOT, '-o', 'out.wasm', ...FLAGS], {
      writeFile: (_name, bytes) => writeFileSync(draft, bytes),
    });
    if (error) throw new Error(String(stderr));
    renameSync(draft, cached);
  }
  return readFileSync(cached);
}

/** @type {import('vite').Plugin} */
export const SIMD_MODULES = {
  name: 'simd-modules',
  enforce: 'pre',
  // Under its own name the bundler would take the module for TypeScript.
  resolveId: (id, importer) => (id.endsWith(QUERY) && importer ? `\0${resolve(dirname(importer), id)}` : null),
  async load(id) {
    if (!id.endsWith(QUERY)) return null;
    const bytes = await compile(id.slice(1, -QUERY.length));
    return `export default 'data:application/wasm;base64,${bytes.toString('base64')}';`;
  },
};
