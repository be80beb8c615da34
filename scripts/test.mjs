// npm test [-- unit | gpu | cli | desktop ...]
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryToSetUpAdapter } from './setup/adapter.mjs';
import { ensureElectron, hasDisplay, sandboxFlags } from './setup/electron.mjs';
import { installAndBuild } from './setup/project.mjs';
import { main, ROOT, run, SetupError } from './setup/shell.mjs';
import { DESKTOP, ensureSystemPackages, VIRTUAL_DISPLAY } from './setup/system-packages.mjs';

const VITEST_SUITES = ['unit', 'gpu', 'cli'];
const USUAL_SUITES = [...VITEST_SUITES, 'desktop'];
/** The last measures and asserts no time, and runs only when named. */
const SUITES = [...USUAL_SUITES, 'responsiveness'];
const RESULTS = join(ROOT, 'test-results');

/** @typedef {{ passed: number, failed: number, skipped: number }} Counts */

/**
 * A runner that fails without a failed test, as when a file does not load, counts as one failure.
 * @param {number} status
 * @param {string} report
 * @param {(json: Record<string, number> & { stats: Record<string, number> }) => Counts} read
 * @returns {Counts}
 */
function countsOf(status, report, read) {
  const counts = existsSync(report)
    ? read(JSON.parse(readFileSync(report, 'utf8')))
    : { passed: 0, failed: 0, skipped: 0 };
  return { ...counts, failed: Math.max(counts.failed, Number(status !== 0)) };
}

/** @param {string[]} suites */
function runVitest(suites) {
  const report = join(RESULTS, 'vitest.json');
  const args = [
    'run',
    ...suites.map((suite) => `test/${suite}/`),
    '--reporter=default',
    '--reporter=json',
    `--outputFile=${report}`,
  ];
  const status = run(process.execPath, [join(ROOT, 'node_modules', 'vitest', 'vitest.mjs'), ...args]);
  return countsOf(status, report, (json) => ({
    passed: json.numPassedTests,
    failed: json.numFailedTests,
    skipped: json.numPendingTests,
  }));
}

/** @param {string} project */
function runPlaywright(project) {
  const command = [
    process.execPath,
    join(ROOT, 'node_modules', '@playwright', 'test', 'cli.js'),
    'test',
    `--project=${project}`,
  ];
  const [program, ...args] = hasDisplay
    ? command
    : ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24', ...command];
  return countsOf(run(program, args), join(RESULTS, 'playwright.json'), ({ stats }) => ({
    passed: stats.expected,
    failed: stats.unexpected + stats.flaky,
    skipped: stats.skipped,
  }));
}

main(() => {
  const suites = process.argv.length > 2 ? process.argv.slice(2) : USUAL_SUITES;
  if (suites.some((suite) => !SUITES.includes(suite))) throw new SetupError(`The suites are: ${SUITES.join(', ')}.`);
  rmSync(RESULTS, { recursive: true, force: true });
  mkdirSync(RESULTS);
  installAndBuild();
  ensureSystemPackages({ ...DESKTOP, ...(hasDisplay ? {} : VIRTUAL_DISPLAY) });
  tryToSetUpAdapter();
  const electron = ensureElectron();
  process.env.MESHWRIGHT_TEST_ELECTRON = electron;
  process.env.MESHWRIGHT_TEST_ELECTRON_FLAGS = sandboxFlags(electron).join(' ');

  const vitestSuites = suites.filter((suite) => VITEST_SUITES.includes(suite));
  const all = [
    ...(vitestSuites.length > 0 ? [runVitest(vitestSuites)] : []),
    ...suites.filter((suite) => !VITEST_SUITES.includes(suite)).map(runPlaywright),
  ];
  /** @param {keyof Counts} kind */
  const total = (kind) => all.reduce((sum, counts) => sum + counts[kind], 0);
  const summary = `${total('passed')} passed, ${total('failed')} failed${total('skipped') > 0 ? `, ${total('skipped')} skipped` : ''}\n`;
  writeFileSync(join(RESULTS, 'summary.txt'), summary);
  process.stdout.write(`\n${summary}`);
  return Number(total('failed') > 0);
});
