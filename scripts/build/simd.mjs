// `NAME.as.ts?simd` imports that file of AssemblyScript, compiled, as a data URL. With `&alone` it has its own memory.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { ROOT } from '../setup/shell.mjs';

const QUERY = /\?simd(&alone)?$/;
/** The compiler takes a second or two for each module. */
const CACHE = join(ROOT, 'node_modules', '.cache', 'simd');
/** `--debug` only keeps the functions' names, for profiles. */
const FLAGS = '-O3 --noAssert --uncheckedBehavior always --enable simd,threads --runtime stub --use abort= --debug';
const IN_HEAP =
  '--importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 65536 --memoryBase 16';

/**
 * The text of a module and of all that it imports, by path.
 * @param {string} path
 * @param {Map<string, string>} sources
 */
function sourcesOf(path, sources = new Map()) {
  if (sources.has(path)) return sources;
  const text = readFileSync(path, 'utf8');
  sources.set(path, text);
  for (const [, name] of text.matchAll(/ from '([^']+?)(?:\.ts)?'/g))
    sourcesOf(resolve(dirname(path), `${name}.ts`), sources);
  return sources;
}

/**
 * The linter cannot read a decorator on a function, so it is written as a comment.
 * @param {string} text
 */
function withDecorators(text) {
  return text.replaceAll(/^\/\/ @inline$/gm, '@inline');
}

/**
 * @param {string} path
 * @param {string} flags
 */
async function compile(path, flags) {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules', 'assemblyscript', 'package.json'), 'utf8'));
  const key = createHash('sha256').update([version, flags, ...sourcesOf(path).values()].join());
  const cached = join(CACHE, `${key.digest('hex')}.wasm`);
  if (!existsSync(cached)) {
    const { default: asc } = await import('assemblyscript/asc');
    const draft = `${cached}.${process.pid}`;
    mkdirSync(CACHE, { recursive: true });
    const words = [
      relative(ROOT, path),
      '--baseDir',
      ROOT,
      '-o',
      'out.wasm',
      '--disableWarning',
      '112',
      ...flags.split(' '),
    ];
    const { error, stderr } = await asc.main(words, {
      readFile: (name) =>
        existsSync(join(ROOT, name)) ? withDecorators(readFileSync(join(ROOT, name), 'utf8')) : null,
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
  resolveId: (id, importer) => (QUERY.test(id) && importer ? `\0${resolve(dirname(importer), id)}` : null),
  async load(id) {
    const query = QUERY.exec(id);
    if (!query) return null;
    const bytes = await compile(id.slice(1, query.index), query[1] ? FLAGS : `${FLAGS} ${IN_HEAP}`);
    return `export default 'data:application/wasm;base64,${bytes.toString('base64')}';`;
  },
};
