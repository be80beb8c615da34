// Builds the named targets into dist/, or all of them.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from './setup/shell.mjs';

/**
 * A bundle for Node or Electron's Node. All but the two native packages are bundled, so none is needed at run time.
 * @param {string} folder
 * @param {Record<string, string>} input
 * @param {'es' | 'cjs'} [format]
 * @returns {import('vite').InlineConfig}
 */
function nodeBundle(folder, input, format = 'es') {
  const extension = format === 'es' ? 'js' : 'cjs';
  return {
    root: ROOT,
    ssr: { noExternal: true, external: ['electron', 'webgpu'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: join(ROOT, 'dist', folder),
      rolldownOptions: {
        input,
        output: { format, entryFileNames: `[name].${extension}`, chunkFileNames: `chunks/[name].${extension}` },
      },
    },
  };
}

/**
 * The editor consults the table of formats but never reads or writes a file, so its readers and writers are left out.
 * @type {import('vite').Plugin}
 */
const WITHOUT_CODECS = {
  name: 'without-codecs',
  enforce: 'pre',
  resolveId: (id, importer, { kind }) =>
    kind === 'dynamic-import' && importer?.includes('/formats/families/') ? { id, external: true } : null,
};

/** @type {Record<string, import('vite').InlineConfig[]>} */
const TARGETS = {
  cli: [nodeBundle('cli', { meshwright: 'compute/hosts/node/cli/meshwright.ts' })],
  desktop: [
    nodeBundle('electron', {
      main: 'electron/main.ts',
      'pool-worker': 'electron/workers/pool-worker.ts',
      'store-server': 'electron/workers/store-server.ts',
    }),
    // A sandboxed preload must be a single CommonJS file.
    nodeBundle('preload', { editor: 'electron/preload/editor.ts' }, 'cjs'),
    nodeBundle('compute-preload', { compute: 'electron/preload/compute.ts' }, 'cjs'),
    {
      root: join(ROOT, 'renderer'),
      base: './',
      plugins: [WITHOUT_CODECS],
      worker: { format: 'es' },
      build: {
        outDir: join(ROOT, 'dist', 'renderer'),
        emptyOutDir: true,
        chunkSizeWarningLimit: 2000,
        modulePreload: false,
        rolldownOptions: {
          input: ['index.html', 'compute.html'].map((page) => join(ROOT, 'renderer', page)),
          // The icon library marks its modules "use client", which means nothing outside a server framework.
          onwarn: (warning, warn) => (warning.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : warn(warning)),
        },
      },
    },
  ],
  dev: [nodeBundle('dev', { demo: 'scripts/demo.ts', bench: 'test/bench/bench.ts' })],
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS);
for (const config of names.flatMap((name) => TARGETS[name]))
  await build({ configFile: false, logLevel: 'warn', ...config });
if (names.includes('cli')) chmodSync(join(ROOT, 'dist', 'cli', 'meshwright.js'), 0o755);
