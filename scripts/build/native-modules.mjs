// Vitest reaches every import through a getter, which makes the tools several times as slow as they really are. So
// tests load `compute` as plain modules, one for each source file, that are built when the run starts.
import { readdirSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { build } from 'vite';
import { ROOT } from '../setup/shell.mjs';
import { EPSG_REGISTRY } from './epsg-registry.mjs';
import { SIMD_MODULES } from './simd.mjs';
import { WATLAS_SETTINGS } from './watlas.mjs';

const SOURCE = join(ROOT, 'compute');
const NATIVE_FOLDER = join(ROOT, 'dist', 'native');

/** @type {import('vite').Plugin} */
export const NATIVE_COMPUTE = {
  name: 'native-compute',
  enforce: 'pre',
  resolveId(id, importer) {
    const path = importer && id.startsWith('.') && id.endsWith('.ts') ? resolve(dirname(importer), id) : '';
    return path.startsWith(SOURCE + sep) ? join(NATIVE_FOLDER, relative(ROOT, path).replace(/\.ts$/, '.js')) : null;
  },
};

/** Vitest's global set-up. */
export async function setup() {
  const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /(?<!\.d|\.as)\.ts$/.test(name),
  );
  await build({
    configFile: false,
    logLevel: 'warn',
    root: ROOT,
    plugins: [EPSG_REGISTRY, SIMD_MODULES, WATLAS_SETTINGS],
    ssr: { noExternal: true, external: ['webgpu'] },
    build: {
      ssr: true,
      emitAssets: true,
      target: 'node20',
      sourcemap: true,
      outDir: NATIVE_FOLDER,
      rolldownOptions: {
        input: Object.fromEntries(files.map((name) => [join('compute', name.slice(0, -3)), join(SOURCE, name)])),
        checks: { bundlerTimings: false },
        preserveEntrySignatures: 'allow-extension',
        output: { topLevelVar: false, entryFileNames: '[name].js', chunkFileNames: 'chunks/[name]-[hash].js' },
      },
    },
  });
}
