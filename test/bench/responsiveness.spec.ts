// npm test -- responsiveness: how long the window stalls during a job, and how soon Cancel works.
import { expect } from '@playwright/test';
import { test } from '../desktop/editor.ts';
import { dragon } from '../support/real-files.ts';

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
