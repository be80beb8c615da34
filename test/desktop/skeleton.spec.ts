import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './editor.ts';

const isRadiusColor = (red, green, blue) => green > 120 && green > red + 40 && blue < 150;
const isFieldColor = (red, green, blue) => blue > 80 && blue > 2 * green && red > 1.3 * green;
const isSaddleColor = (red, green, blue) => red < 90 && green > 180 && blue > 240;
const isLineColor = (red, green, blue) => red > 240 && green > 80 && green < 110 && blue < 80;

async function withSkeleton(launch) {
  const editor = await launch();
  await editor.page.getByRole('button', { name: /^Branching vessel/ }).click();
  await expect(editor.layers).toHaveText(['Vessel']);
  await editor.runTool('Skeleton');
  await expect(editor.fact('Loops')).toHaveText('1');
  await expect(editor.fact('Ends')).toHaveText('7');
  return { editor, properties: editor.page.getByRole('region', { name: 'Properties' }) };
}

test('a skeleton shows through its vessel with its field, and exports follow the detail slider', async ({
  launch,
}, info) => {
  const { editor, properties } = await withSkeleton(launch);
  expect(await editor.share(isRadiusColor)).toBeGreaterThan(0.001);
  const rows = properties.getByRole('table', { name: 'Branches' }).locator('tbody tr');
  await expect(rows).toHaveCount(Number(await editor.fact('Branches').innerText()));

  const jobs = await editor.doneJobs.count();
  await properties.getByLabel('Detail', { exact: true }).fill('100');
  await expect(editor.fact('Ends')).not.toHaveText('7');
  await expect(editor.doneJobs).toHaveCount(jobs);
  await editor.writeTo('exportLayer', info.outputPath('fine.json'));
  const { ends } = JSON.parse(readFileSync(info.outputPath('fine.json'), 'utf8'));
  await expect(editor.fact('Ends')).toHaveText(String(ends));
  await editor.menu('undo');
  await expect(editor.fact('Ends')).toHaveText('7');

  await properties.getByLabel('Critical points').check();
  await properties.getByLabel('Field slice').selectOption('y');
  const pixels = await editor.picture();
  expect(pixels.filter((pixel) => isSaddleColor(...pixel)).length).toBeGreaterThan(30);
  expect(pixels.filter((pixel) => isFieldColor(...pixel)).length).toBeGreaterThan(500);
});

test('two clicks on a skeleton give a centre line to fly through', async ({ launch }, info) => {
  const { editor, properties } = await withSkeleton(launch);
  await properties.getByLabel('Colour by').selectOption('');
  const onSkeleton = (await editor.picture()).filter((pixel) => isLineColor(...pixel));
  const canvas = editor.page.locator('.canvas-host canvas');
  const { width, height } = await canvas.boundingBox();
  await properties.getByLabel('Colour by').selectOption('radius');
  await editor.button('Pick a centre line').click();
  for (const [, , , x, y] of [onSkeleton.at(-1), onSkeleton[0]])
    await canvas.click({ position: { x: x * width, y: y * height } });

  await expect(editor.layers).toHaveText(['Vessel', 'Vessel skeleton', 'Vessel skeleton centre line']);
  await expect(editor.fact('Ends')).toHaveText('2');
  expect(Number.parseFloat(await editor.fact('Length').innerText())).toBeGreaterThan(90);
  expect(await editor.share(isLineColor)).toBeGreaterThan(0.002);
  await editor.page.screenshot({ path: info.outputPath('centre-line.png') });

  await editor.button('Fly through').click();
  await editor.button('Pause').click();
  // From inside, the wall is all round.
  expect(await editor.share((red, _green, blue) => red < blue && blue < 45)).toBeLessThan(0.02);
});
