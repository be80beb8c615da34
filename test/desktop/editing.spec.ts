import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { withBrick } from './brick.ts';
import { isMeshColor, test } from './editor.ts';

const COMMAND = join(import.meta.dirname, '../../dist/cli/meshwright.js');

test('hand edits are replayed when an earlier step changes, flagged when they miss, and run as a recipe', async ({
  launch,
}, { outputDir }) => {
  const editor = await withBrick(launch, outputDir);
  await editor.fillTool('Transform', { Move: '0, 0, 5' });
  await editor.button('Copy as command').click();
  await expect
    .poll(() => editor.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/^meshwright transform .+brick\.obj'? -o brick_moved\.ply --move 0,0,5$/);
  await editor.runTool('Transform');
  await expect(editor.fact('Min')).toHaveText('0, 0, 5');
  await editor.fillTool('Select');
  await editor.button('Box').click();
  await editor.drag([0.01, 0.1], [0.5, 0.9]);
  await editor.runTool('Select');
  await expect(editor.fact('Triangles')).toHaveText('384');
  await expect(editor.fact('Min')).toHaveText('20, 0, 5');

  const changeMove = async (move) => {
    await editor.button('Change step 2').click();
    await editor.fillTool('Transform', { Move: move });
    await editor.button('Update this step and 1 later layer').click();
    await expect(editor.fact('Move')).toHaveText(move);
    await editor.layers.last().click();
  };
  await changeMove('100, 0, 0');
  await expect(editor.page.getByText('Out of date: no triangle is inside the outline')).toBeVisible();
  await changeMove('10, 0, 0');
  await expect(editor.fact('Triangles')).toHaveText('512');
  await expect(editor.page.getByRole('img', { name: 'Out of date' })).toHaveCount(0);
  await expect(editor.layers).toHaveCount(3);

  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/steps.json` });
  await editor.menu('exportRecipe');
  await expect.poll(() => existsSync(`${outputDir}/steps.json`)).toBe(true);
  const { stdout } = spawnSync(
    process.execPath,
    [COMMAND, 'run', 'steps.json', 'brick.obj', '--out-dir', 'out', '--json'],
    { cwd: outputDir },
  );
  expect(JSON.parse(stdout).files).toMatchObject([{ triangles: 512, min: [20, 0, 0] }]);
});

test('a handle moves a layer, pairs of points put it back, and the export says its size', async ({ launch }, {
  outputDir,
}) => {
  const editor = await withBrick(launch, outputDir);
  const [, , nearRight] = await editor.extent(isMeshColor);
  await editor.page.mouse.move(...(await editor.spot(0.5, 0.5)));
  await editor.page.mouse.wheel(0, 700);
  // The zoom waits for the depth under the pointer.
  await expect.poll(async () => (await editor.extent(isMeshColor))[2]).toBeLessThan(nearRight);
  const [left, top, right, bottom] = await editor.extent(isMeshColor);
  const form = await editor.fillTool('Transform');
  const rise = 1.5 * (bottom - top);
  await editor.drag([0.5, 0.44], [0.5, 0.44 - rise]);
  expect((await editor.extent(isMeshColor))[3]).toBeCloseTo(bottom - rise, 2);
  const [x, y, z] = (await form.getByLabel('Move', { exact: true }).inputValue()).split(',').map(Number);
  expect([x, Math.round(y), z]).toEqual([0, 30, 0]);
  await editor.runTool('Transform');
  await expect(form.getByLabel('Move', { exact: true })).toHaveValue('0, 0, 0');

  await editor.button('Show brick').click();
  await editor.fillTool('Align');
  const near = 0.003;
  for (const [across, down] of [
    [left + near, top + near],
    [right - near, top + near],
    [right - near, bottom - near],
  ]) {
    for (const shift of [rise, 0]) await editor.page.mouse.click(...(await editor.spot(across, down - shift)));
  }
  await expect(editor.page.getByText('Click point 4 where it is now.')).toBeVisible();
  await editor.runTool('Align');
  await expect(editor.layers).toHaveCount(3);
  await expect(editor.page.getByLabel('Layer', { exact: true }).locator(':checked')).toHaveText('brick moved');
  expect((await editor.fact('Max').innerText()).split(',').map((value) => Number(Number(value).toFixed(4)))).toEqual([
    40, 20, 10,
  ]);

  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/print.stl` });
  await editor.menu('exportLayer');
  await editor.page.getByLabel('The layer is in').selectOption('cm');
  await expect(editor.page.getByLabel('Final size')).toHaveText('400 × 100 × 200 mm');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Export' }).click();
  await expect(editor.jobs.filter({ hasText: 'print.stl' })).toHaveClass('done');
  const { min, max } = JSON.parse(
    spawnSync(process.execPath, [COMMAND, 'info', `${outputDir}/print.stl`, '--json']).stdout,
  );
  expect(max.map((end, axis) => Math.round(end - min[axis]))).toEqual([400, 100, 200]);
});
