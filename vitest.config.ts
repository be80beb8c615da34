import { defineConfig } from 'vitest/config';
import { NATIVE_COMPUTE } from './scripts/build/native-modules.mjs';
import { SIMD_MODULES } from './scripts/build/simd.mjs';

export default defineConfig({
  plugins: [NATIVE_COMPUTE, SIMD_MODULES],
  test: {
    globalSetup: 'scripts/build/native-modules.mjs',
    server: { deps: { external: [/[\\/]dist[\\/]native[\\/]/] } },
    include: ['test/{unit,gpu,cli}/**/*.test.ts'],
    // Dawn reads its driver from the real environment, which a thread cannot change.
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
