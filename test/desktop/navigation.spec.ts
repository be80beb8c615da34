import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { decode } from 'fast-png';
import { brickFile, withBrick } from './brick.ts';
import { isMeshColor, test } from './editor.ts';

async function shapeOf(editor, matches = isMeshColor) {
  const [left, top, right, bottom] = await editor.extent(matches);
  const { width, height } = await editor.page.locator('.canvas-host canvas').boundingBox();
  return { width: (right - left) * width, ratio: ((right - left) * width) / ((bottom - top) * height) };
}

test('standard views, the scale bar and a section plane agree with the size of a brick', async ({ launch }, {
  outputDir,
}) => {
  const editor = await withBrick(launch, outputDir);
  const front = await shapeOf(editor);
  expect(front.ratio).toBeCloseTo(2, 1);
  const bar = editor.page.locator('.scale-bar .bar');
  expect((Number.parseFloat(await bar.innerText()) * front.width) / (await bar.boundingBox()).width).toBeCloseTo(40, 0);
  await editor.menu('viewTop');
  expect((await shapeOf(editor)).ratio).toBeCloseTo(4, 1);
  await editor.menu('sections');
  await editor.page.getByLabel('X plane').fill('0.25');
  expect((await shapeOf(editor)).ratio).toBeCloseTo(1, 1);
  await editor.button('Flip X').click();
  expect((await shapeOf(editor)).ratio).toBeCloseTo(3, 1);

  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/shot.png` });
  await editor.menu('screenshot');
  const middleRed = () => {
    const { data, width, height, channels } = decode(readFileSync(`${outputDir}/shot.png`));
    return data[channels * ((height >> 1) * width + (width >> 1))];
  };
  await expect(() => expect(middleRed()).toBeGreaterThan(100)).toPass();
  await editor.menu('upZ');
  await editor.menu('grid');
  await editor.button('Top view').click();
  await editor.menu('fitAll');
  expect((await shapeOf(editor)).ratio).toBeCloseTo(1.5, 1);
});

test('points are measured exactly, and the view turns about the one under the pointer', async ({ launch }, {
  outputDir,
}) => {
  const editor = await withBrick(launch, outputDir);
  const [left, top, right, bottom] = await editor.extent(isMeshColor);
  await editor.menu('measure');
  const near = 0.003;
  for (const corner of [
    [left + near, bottom - near],
    [right - near, top + near],
    [right - near, bottom - near],
  ])
    await editor.page.mouse.click(...(await editor.spot(...corner)));
  await expect(editor.page.getByRole('region', { name: 'Measurements' }).locator('dd')).toHaveText([
    '0, 0, 10',
    '40, 20, 10',
    '44.72136',
    '40, 20, 0',
    '40, 0, 10',
    '20',
    '63.43° at B',
  ]);

  const mark = editor.page.locator('.point-marks circle');
  const before = [await mark.nth(1).boundingBox(), await mark.nth(0).boundingBox()];
  await editor.drag([right - near, top + near], [right - 0.012, top + near], [right - 0.1, top + 0.05]);
  await editor.picture();
  expect(Math.abs((await mark.nth(1).boundingBox()).x - before[0].x)).toBeLessThan(25);
  expect((await mark.nth(0).boundingBox()).x - before[1].x).toBeGreaterThan(80);
});

test('the palette, the theme, the layout, recent files and view settings are there at the next start', async ({
  launch,
}, { outputDir }) => {
  const editor = await withBrick(launch, outputDir);
  await editor.menu('palette');
  await editor.page.keyboard.type('light th');
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => editor.share((red, _green, blue) => red > 220 && blue > red)).toBeGreaterThan(0.3);
  const layers = await editor.page.getByRole('list', { name: 'Layers' }).boundingBox();
  await editor.page.mouse.move(layers.x + layers.width, 200);
  await editor.page.mouse.down();
  await editor.page.mouse.move(400, 200, { steps: 2 });
  await editor.page.mouse.up();
  await editor.writeTo('save', `${outputDir}/kept.mwproj`);
  await editor.quit();

  const again = await launch();
  await expect(again.page.locator('html')).toHaveAttribute('data-theme', 'light');
  await expect(again.page.locator('.recent-files button')).toHaveText(['kept.mwproj', 'brick.obj']);
  await again.button('kept.mwproj').click();
  await expect(again.button('Orthographic')).toHaveAttribute('aria-pressed', 'true');
  expect((await again.page.getByRole('list', { name: 'Layers' }).boundingBox()).width).toBeCloseTo(400, -1);

  // A second start hands its file to this window, and ends.
  const [program, ...args] = again.commandLine;
  const second = spawn(program, [...args, brickFile(outputDir)], { stdio: 'ignore' });
  await expect(again.layers).toHaveText(['brick', 'brick 2']);
  await expect.poll(() => second.exitCode).toBe(0);
  await again.menu('sideBySide');
  await again.menu('fitAll');
  const pixels = await again.picture();
  const halves = [true, false].map(
    (isLeft) => pixels.filter(([red, , blue, x]) => red > blue && x < 0.5 === isLeft).length,
  );
  expect(halves[0]).toBeGreaterThan(10_000);
  expect(halves[1] / halves[0]).toBeCloseTo(1, 1);
});
