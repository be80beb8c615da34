// Builds the named targets into dist/, or all but the portable benchmark.
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { EPSG_REGISTRY } from './build/epsg-registry.mjs';
import { FEW_CHUNKS } from './build/few-chunks.mjs';
import { writeLibraryTypes } from './build/library-types.mjs';
import { LICENCES_FILE, licencesOf, notePackages } from './build/licences.mjs';
import { REPLACEABLE_FILES } from './build/replaceable-files.mjs';
import { SIMD_MODULES } from './build/simd.mjs';
import { WATLAS_SETTINGS } from './build/watlas.mjs';
import { ROOT } from './setup/shell.mjs';

/** On a busy machine the bundler would warn of its own timings. */
const QUIET_CHECKS = { bundlerTimings: false };

/** Vite would make each top-level `const` a `var`. V8 then loads it on every use, in place of compiling it in. */
const KEEP_CONST = { topLevelVar: false };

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
    plugins: [REPLACEABLE_FILES, WATLAS_SETTINGS],
    ssr: { noExternal: true, external: ['electron', 'webgpu'] },
    build: {
      ssr: true,
      emitAssets: true,
      target: 'node20',
      outDir: join(ROOT, 'dist', folder),
      rolldownOptions: {
        input,
        checks: QUIET_CHECKS,
        output: {
          ...KEEP_CONST,
          format,
          comments: false,
          ...(format === 'es' && { codeSplitting: FEW_CHUNKS }),
          entryFileNames: `[name].${extension}`,
          chunkFileNames: `chunks/[name].${extension}`,
        },
      },
    },
  };
}

/**
 * The editor consults the table of formats but never reads or writes a file, so its readers and writers are left out.
 * So is xatlas, which only the pool runs.
 * @type {import('vite').Plugin}
 */
const WITHOUT_CODECS = {
  name: 'without-codecs',
  enforce: 'pre',
  resolveId: (id, importer, { kind }) =>
    kind === 'dynamic-import' && /\/(descriptor|atlas\/tasks)\.ts$/.test(importer ?? '')
      ? { id, external: true }
      : null,
};

const TASK_THREAD = { 'task-thread': 'compute/hosts/node/task-thread.ts' };

/** @type {Record<string, import('vite').InlineConfig[]>} */
const TARGETS = {
  cli: [
    nodeBundle('cli', {
      meshwright: 'compute/hosts/node/cli/meshwright.ts',
      library: 'compute/hosts/node/library/library.ts',
      ...TASK_THREAD,
    }),
  ],
  desktop: [
    nodeBundle('electron', {
      main: 'electron/main.ts',
      'pool-worker': 'electron/workers/pool-worker.ts',
      'store-server': 'electron/workers/store-server.ts',
      ...TASK_THREAD,
    }),
    // A sandboxed preload must be a single CommonJS file.
    nodeBundle('preload', { editor: 'electron/preload/editor.ts' }, 'cjs'),
    nodeBundle('compute-preload', { compute: 'electron/preload/compute.ts' }, 'cjs'),
    {
      root: join(ROOT, 'renderer'),
      base: './',
      plugins: [WITHOUT_CODECS],
      worker: { format: 'es', rolldownOptions: { output: KEEP_CONST } },
      build: {
        outDir: join(ROOT, 'dist', 'renderer'),
        emptyOutDir: true,
        chunkSizeWarningLimit: 2000,
        modulePreload: false,
        rolldownOptions: {
          checks: QUIET_CHECKS,
          input: ['index.html', 'compute.html'].map((page) => join(ROOT, 'renderer', page)),
          // The icon library marks its modules "use client", which means nothing outside a server framework.
          onwarn: (warning, warn) => (warning.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : warn(warning)),
        },
      },
    },
  ],
  dev: [
    nodeBundle('dev', {
      demo: 'scripts/demo.ts',
      bench: 'test/bench/bench.ts',
      fuzz: 'test/fuzz/fuzz.ts',
      ...TASK_THREAD,
    }),
  ],
  portable: [nodeBundle('portable', { bench: 'test/bench/portable.ts', ...TASK_THREAD })],
};

/** Where each target that is shipped keeps its licences. @type {Record<string, string>} */
const SHIPPED = { cli: 'cli', desktop: 'electron', portable: 'portable' };

const names = process.argv.length > 2 ? process.argv.slice(2) : ['cli', 'desktop', 'dev'];
for (const name of names) {
  /** @type {Set<string>} */
  const packages = new Set();
  for (const config of TARGETS[name]) {
    await build({
      configFile: false,
      logLevel: 'warn',
      ...config,
      plugins: [...(config.plugins ?? []), EPSG_REGISTRY, SIMD_MODULES, notePackages(packages)],
      worker: {
        ...config.worker,
        plugins: () => [WITHOUT_CODECS, EPSG_REGISTRY, SIMD_MODULES, notePackages(packages)],
      },
    });
  }
  if (name in SHIPPED) writeFileSync(join(ROOT, 'dist', SHIPPED[name], LICENCES_FILE), licencesOf(packages));
}
if (names.includes('cli')) {
  chmodSync(join(ROOT, 'dist', 'cli', 'meshwright.js'), 0o755);
  await writeLibraryTypes(join(ROOT, 'dist', 'cli'));
}
