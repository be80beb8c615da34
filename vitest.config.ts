import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,gpu,cli}/**/*.test.ts'],
    // Dawn reads its driver from the real environment, which a thread cannot change.
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
