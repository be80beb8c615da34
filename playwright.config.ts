import { defineConfig } from '@playwright/test';

export default defineConfig({
  projects: [
    { name: 'desktop', testDir: 'test/desktop' },
    { name: 'responsiveness', testDir: 'test/bench', workers: 1 },
  ],
  outputDir: 'test-results/desktop',
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 40_000 },
  reporter: [['list'], ['json', { outputFile: 'test-results/playwright.json' }]],
});
