import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { ball } from '../support/shapes.ts';
import { type Editor, isVoxelColor, test } from './editor.ts';

function ballFile(path: string) {
  const { points, indices } = ball(12, 10);
  const lines = (tag: string, values: number[]) =>
    Array.from({ length: values.length / 3 }, (_, at) => `${tag} ${values.slice(3 * at, 3 * at + 3).join(' ')}`);
  writeFileSync(
    path,
    [
      ...lines('v', [...points]),
      ...lines(
        'f',
        [...indices].map((index) => index + 1),
      ),
    ].join('\n'),
  );
  return path;
}

/** A place in the viewport, in shares of its height from the middle. */
async function spot({ page }: Editor, across: number, down: number): Promise<[number, number]> {
  const { x, y, width, height } = await page.locator('.canvas-host canvas').boundingBox();
  return [x + width / 2 + across * height, y + height / 2 + down * height];
}

async function stroke(editor: Editor, down: number) {
  const { mouse } = editor.page;
  const canvas = editor.page.locator('.canvas-host canvas');
  await expect(canvas).toHaveAttribute('aria-busy', 'false');
  await mouse.move(...(await spot(editor, -0.06, down)));
  await expect(canvas).toHaveCSS('cursor', 'crosshair');
  await mouse.down();
  await mouse.move(...(await spot(editor, 0.06, down)));
  await mouse.up();
}

test('brush strokes carve one layer, and each is one undo step', async ({ launch }, testInfo) => {
  const editor = await launch(ballFile(testInfo.outputPath('ball.obj')));
  await editor.runTool('Voxelize', { Resolution: '40', Solid: true });
  await expect(editor.layers).toHaveCount(2);
  await editor.fillTool('Carve', { 'Brush radius': '1.5' });
  await stroke(editor, -0.1);
  await expect(editor.layers).toHaveCount(3);
  const removed = editor.result('Removed volume');
  const first = await removed.innerText();
  // Half a ball, and half a cylinder a few units long.
  expect(Number.parseFloat(first)).toBeGreaterThan(12);
  expect(Number.parseFloat(first)).toBeLessThan(30);

  await stroke(editor, 0.1);
  await expect(removed).not.toHaveText(first);
  expect(Number.parseFloat(await removed.innerText()) / Number.parseFloat(first)).toBeCloseTo(2, 0);
  await expect(editor.layers).toHaveCount(3);
  await editor.page.screenshot({ path: testInfo.outputPath('strokes.png') });
  await editor.menu('undo');
  await expect(removed).toHaveText(first);
  await editor.menu('undo');
  await expect(editor.layers).toHaveCount(2);
});

test('a solid is hollowed with a clicked hole, sliced, and coloured by thickness', async ({ launch }, testInfo) => {
  const editor = await launch(ballFile(testInfo.outputPath('ball.obj')));
  const form = await editor.fillTool('Hollow', { Wall: '2', 'Resolution of a mesh': '40' });
  await editor.button('Place holes').click();
  await editor.picture();
  await editor.page.mouse.click(...(await spot(editor, 0.05, 0.1)));
  await expect(form.getByLabel('Holes at')).toHaveValue(/,.*,/);
  await form.getByRole('button', { name: 'Hollow', exact: true }).click();
  await expect(editor.result('Drain holes')).toHaveText('1');
  await editor.fillTool('Wall thickness');
  const whole = await editor.share(isVoxelColor);

  const properties = editor.page.getByRole('region', { name: 'Properties' });
  await properties.getByLabel('Slice', { exact: true }).selectOption({ label: 'Across Z' });
  await properties.getByLabel('Slice shows').selectOption({ label: 'It alone' });
  const ring = await editor.share(isVoxelColor);
  expect(ring).toBeGreaterThan(0.1 * whole);
  expect(ring).toBeLessThan(0.45 * whole);

  await editor.runTool('Wall thickness');
  await expect(editor.page.getByRole('img', { name: /^Histogram of/ })).toHaveAccessibleName(
    `Histogram of ${await editor.fact('Voxels').innerText()} values`,
  );
  expect(await editor.share((red, green) => green > 0.85 * red && green > 45)).toBeGreaterThan(0.7 * whole);
  await properties.getByLabel('Slice', { exact: true }).selectOption({ label: 'Across X' });
  await editor.picture();
});
