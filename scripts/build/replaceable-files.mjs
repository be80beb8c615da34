// OpenCascade and its wrapper are under the LGPL, so users must be able to swap in their own build of them.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../setup/shell.mjs';

const PREFIX = '\0replaceable:';
const IMPORT = /^(occt-import-js\/dist\/[\w.-]+)\?(raw|url&inline)$/;

/**
 * Ships those files unchanged beside a Node bundle. Their imports give the same text as if they had been inlined.
 * @type {import('vite').Plugin}
 */
export const REPLACEABLE_FILES = {
  name: 'replaceable-files',
  enforce: 'pre',
  resolveId(id) {
    const file = IMPORT.exec(id)?.[1];
    return file ? `${PREFIX}${file}.module` : null;
  },
  load(id) {
    if (!id.startsWith(PREFIX)) return null;
    const path = join(ROOT, 'node_modules', id.slice(PREFIX.length, -'.module'.length));
    const fileName = `opencascade/${basename(path)}`;
    this.emitFile({ type: 'asset', fileName, originalFileName: path, source: readFileSync(path) });
    // The module is loaded on demand, so it always lies in chunks/.
    const read = `readFileSync(new URL(/* @vite-ignore */ '../${fileName}', import.meta.url))`;
    const value = path.endsWith('.wasm')
      ? `'data:application/wasm;base64,' + ${read}.toString('base64')`
      : `${read}.toString()`;
    return `import { readFileSync } from 'node:fs';\nexport default ${value};`;
  },
};
