// npm test -- responsiveness: how long the window stalls while it loads and computes, how soon Cancel works, and whether memory stays level.
import { mkdirSync, rmSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from '../desktop/editor.ts';
import { dragon } from '../support/real-files.ts';
import { writeHillPoints, writeHills, writeTorso } from './big-files.ts';

const JOBS = [
  ['Voxelize', { Resolution: '4096' }, /^Voxelizing/],
  ['Decimate', {}, /^Collapsing/],
];

for (const backend of ['GPU', 'CPU']) {
  test(`jobs on the ${backend}`, async ({ launch }) => {
    const editor = await launch(dragon());
    await expect(editor.layers).toHaveCount(1);
    await editor.picture();
    for (const [tool, choices, stage] of JOBS) {
      const form = await editor.runTool(tool, { ...choices, 'Back end': backend });
      await expect(form.getByText(stage)).toBeVisible();
      const { stall, cancel } = await form.evaluate(async (element) => {
        const tick = () => new Promise((resolve) => setTimeout(resolve, 5));
        const button = () =>
          [...element.querySelectorAll('button')].find(({ textContent }) => textContent === 'Cancel');
        let stall = 0;
        for (let last = performance.now(), end = last + 1500; last < end; last = performance.now()) {
          await tick();
          stall = Math.max(stall, performance.now() - last);
        }
        const start = performance.now();
        button().click();
        while (button()) await tick();
        return { stall, cancel: performance.now() - start };
      });
      await expect(editor.jobs.first()).toContainText('Cancelled');
      console.log(`${tool}, ${backend}: longest stall ${Math.round(stall)} ms, cancelled in ${Math.round(cancel)} ms`);
    }
  });
}

const LONG = { timeout: 600_000 };

/** Starts watching the page's thread. The result gives its longest stall since it was last called. */
async function watchStalls(editor) {
  const { page } = editor;
  // The app's own start, which makes the view's context, is not part of the measure.
  await editor.spot(0, 0);
  await page.evaluate(() => {
    let last = performance.now();
    globalThis.longestStall = 0;
    setInterval(() => {
      globalThis.longestStall = Math.max(globalThis.longestStall, performance.now() - last);
      last = performance.now();
    }, 4);
  });
  return () =>
    page.evaluate(() => [Math.round(globalThis.longestStall), Object.assign(globalThis, { longestStall: 0 })][0]);
}

const settled = ({ page }) => expect(page.locator('.canvas-host canvas')).toHaveAttribute('aria-busy', 'false', LONG);
const secondsSince = (start) => ((Date.now() - start) / 1000).toFixed(1);

test('a mesh of 5 million triangles', async ({ launch }, { outputDir }) => {
  test.setTimeout(LONG.timeout);
  mkdirSync(outputDir, { recursive: true });
  writeHills(`${outputDir}/hills.ply`, 1582);
  const editor = await launch();
  const longestStall = await watchStalls(editor);
  const start = Date.now();
  await editor.open(`${outputDir}/hills.ply`);
  await expect(editor.fact('Triangles')).toHaveText('5,005,448');
  await settled(editor);
  console.log(`5M triangles: open in ${secondsSince(start)} s, longest stall ${await longestStall()} ms`);
  await editor.runTool('Decimate', { Ratio: '0.02' });
  await expect(editor.layers).toHaveCount(2, LONG);
  await settled(editor);
  console.log(`5M triangles: longest stall while decimating ${await longestStall()} ms`);
  rmSync(`${outputDir}/hills.ply`);
});

test('a cloud of 66 million points', async ({ launch }, { outputDir }) => {
  test.setTimeout(LONG.timeout);
  mkdirSync(outputDir, { recursive: true });
  writeHillPoints(`${outputDir}/hills.las`, 8125);
  process.env.MESHWRIGHT_CACHE = `${outputDir}/cache`;
  const editor = await launch();
  const longestStall = await watchStalls(editor);
  for (const visit of ['import', 'reopening']) {
    const start = Date.now();
    await editor.open(`${outputDir}/hills.las`);
    await expect(editor.page.getByRole('figure', { name: 'Scale bar' })).toBeVisible();
    await expect
      .poll(() => editor.page.locator('.canvas-host canvas').getAttribute('data-points').then(Number), {
        intervals: [50],
      })
      .toBeGreaterThanOrEqual(100_000);
    const shown = secondsSince(start);
    await expect(editor.fact('Points')).toHaveText('66,015,625', LONG);
    const opened = secondsSince(start);
    await settled(editor);
    console.log(
      `66M points, ${visit}: 100,000 drawn in ${shown} s, open in ${opened} s, longest stall ${await longestStall()} ms`,
    );
    if (visit === 'import') await editor.menu('deleteLayer');
    await settled(editor);
  }
  await editor.page.mouse.move(...(await editor.spot(0.5, 0.5)));
  await editor.page.mouse.wheel(0, -2500);
  await settled(editor);
  console.log(`66M points: longest stall while zooming in ${await longestStall()} ms`);
  for (const name of ['hills.las', 'cache']) rmSync(`${outputDir}/${name}`, { recursive: true });
});

test('stepping through a scan of 512 x 512 x 600', async ({ launch }, { outputDir }) => {
  test.setTimeout(LONG.timeout);
  mkdirSync(outputDir, { recursive: true });
  writeTorso(`${outputDir}/torso.nrrd`, 512, 600);
  const editor = await launch(`${outputDir}/torso.nrrd`);
  const { page } = editor;
  const drawn = () => expect(page.locator('canvas[aria-busy="true"]')).toHaveCount(0, LONG);
  await expect(editor.fact('Grid')).toHaveText('512 × 512 × 600', LONG);
  const longestStall = await watchStalls(editor);
  const stepThrough = async (shown: string) => {
    await drawn();
    for (const view of ['Axial', 'Coronal', 'Sagittal']) {
      await longestStall();
      // A wheel that turns a notch in each frame, through three layers of bricks; and then single steps, each until it is drawn.
      const waits = await page
        .getByRole('region', { name: view })
        .locator('canvas')
        .evaluate(async (canvas) => {
          const step = () => {
            canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: 100, bubbles: true }));
            return new Promise(requestAnimationFrame);
          };
          for (let turn = 0; turn < 70; turn++) await step();
          const times = [];
          for (let turn = 0; turn < 11; turn++) {
            const start = performance.now();
            await step();
            while (canvas.ariaBusy === 'true') await new Promise((resolve) => setTimeout(resolve, 2));
            times.push(Math.round(performance.now() - start));
          }
          return times.sort((a, b) => a - b);
        });
      console.log(`${shown}, ${view}: longest stall ${await longestStall()} ms, a slice in ${waits[5]} ms (median)`);
    }
  };
  await stepThrough('Scan');
  await editor.runTool('Threshold', { 'At least': '300' });
  await expect(editor.layers).toHaveCount(2, LONG);
  await stepThrough('With a mask');
  await editor.fillTool('Paint');
  const start = Date.now();
  await page.getByRole('region', { name: 'Axial' }).locator('canvas').click();
  await expect(editor.layers).toHaveCount(3, LONG);
  console.log(`A stroke of paint in ${secondsSince(start)} s, longest stall ${await longestStall()} ms`);
  rmSync(`${outputDir}/torso.nrrd`);
});

test('fifty rounds of open, run and delete', async ({ launch }) => {
  test.setTimeout(LONG.timeout);
  const editor = await launch();
  const devtools = await editor.page.context().newCDPSession(editor.page);
  for (let round = 1; round <= 60; round++) {
    await editor.open(dragon(2));
    await expect(editor.layers).toHaveCount(1);
    await editor.runTool('Voxelize', { Resolution: '128' });
    await expect(editor.layers).toHaveCount(2);
    await settled(editor);
    for (const left of [1, 0]) {
      await editor.menu('deleteLayer');
      await expect(editor.layers).toHaveCount(left);
    }
    // The first ten let the workers' heaps reach their working size.
    if (round % 25 !== 10) continue;
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
    const metrics = await editor.app.evaluate(({ app }) => app.getAppMetrics());
    const sizes = metrics.map(
      ({ name, type, memory }) => `${name ?? type} ${Math.round(memory.workingSetSize / 1024)}`,
    );
    console.log(
      `Round ${round}: page ${((usedSize + backingStorageSize) / 2 ** 20).toFixed(1)} MB; processes in MB: ${sizes.join(', ')}`,
    );
  }
});
