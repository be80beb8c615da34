import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './editor.ts';

const CORNER = [500_000, 4_500_000];

/** A square grid with a point every metre. Its left half is ground, its right half water, and every tenth row is cold. */
function writeGrid(path: string, side: number) {
  const properties = ['double x', 'double y', 'double z', 'uchar classification', 'float heat'];
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${side * side}\n${properties.map((line) => `property ${line}\n`).join('')}end_header\n`;
  const body = Buffer.alloc(29 * side * side);
  for (let point = 0; point < side * side; point++) {
    const [x, y] = [point % side, Math.floor(point / side)];
    for (const [axis, value] of [CORNER[0] + x, CORNER[1] + y, 5 * Math.sin(x / 40)].entries())
      body.writeDoubleLE(value, 29 * point + 8 * axis);
    body.writeUInt8(x < side / 2 ? 2 : 9, 29 * point + 24);
    body.writeFloatLE(y < side / 10 ? NaN : y, 29 * point + 25);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.concat([Buffer.from(header), body]));
  return path;
}

const numberIn = (text: string) => Number(text.replaceAll(',', ''));

test('zooming in brings every point, within the budget', async ({ launch }, { outputDir }) => {
  const editor = await launch(writeGrid(`${outputDir}/grid.ply`, 800));
  const { page } = editor;
  const [canvas, legend] = [page.locator('canvas'), page.getByRole('figure', { name: 'Legend' })];
  const pointsDrawn = async () => {
    await expect(canvas).toHaveAttribute('aria-busy', 'false');
    return numberIn(/Showing ([\d,]+) of 640,000/.exec(await legend.innerText())[1]);
  };
  await page.getByLabel('Point budget').selectOption('300,000');
  await page.getByLabel('Point size').fill('0.25');
  await expect(legend.getByRole('img', { name: 'Histogram of 640,000 values' })).toBeVisible();
  expect(await pointsDrawn()).toBeGreaterThan(131_072);
  expect(await pointsDrawn()).toBeLessThanOrEqual(300_000);

  // Close to, each point is a dot of its own. A complete grid has no gap much wider than its usual one.
  const { x, y, width, height } = await canvas.boundingBox();
  await canvas.dispatchEvent('wheel', { deltaY: -3200, clientX: x + width / 2, clientY: y + height / 2 });
  expect(await pointsDrawn()).toBeLessThanOrEqual(300_000);
  const dots = (await editor.picture())
    .filter(([red, green, blue]) => Math.max(red, green, blue) > 70)
    .map(([, , , x, y]) => [x, y]);
  const gapAt = (x, y) => Math.min(...dots.map((dot) => Math.hypot((dot[0] - x) * width, (dot[1] - y) * height)));
  const gaps = Array.from({ length: 400 }, (_, at) =>
    gapAt(0.35 + (at % 20) * 0.015, 0.35 + Math.floor(at / 20) * 0.015),
  );
  gaps.sort((a, b) => a - b);
  expect(gaps[200]).toBeGreaterThan(3);
  expect(gaps[399]).toBeLessThan(2.3 * gaps[200]);
});

test('a cloud is coloured, cropped by dragging and filtered by class', async ({ launch }, { outputDir }) => {
  const editor = await launch(writeGrid(`${outputDir}/grid.ply`, 200));
  const { page } = editor;
  const legend = page.getByRole('figure', { name: 'Legend' });
  const isYellow = (red, green, blue) => red > 180 && green > 160 && blue < 60;
  await page.getByLabel('Colour by').selectOption('heat');
  await expect(legend).toContainText('No data 4,000');
  const yellowAtFirst = await editor.share(isYellow);
  await page.getByLabel('Colour range to').fill('100');
  await page.keyboard.press('Enter');
  await expect(legend).toContainText('≥ 100');
  expect(await editor.share(isYellow)).toBeGreaterThan(4 * yellowAtFirst);

  const form = await editor.fillTool('Crop');
  await page.getByRole('button', { name: "Crop box's greatest X" }).hover();
  const middle = await page.getByRole('button', { name: "Crop box's place" }).boundingBox();
  await page.mouse.down();
  await page.mouse.move(middle.x + middle.width / 2, middle.y + middle.height / 2, { steps: 2 });
  await page.mouse.up();
  const reach = Number.parseFloat(await form.getByLabel('To', { exact: true }).inputValue()) - CORNER[0];
  expect(Math.abs(reach - 99.5)).toBeLessThan(2);
  await editor.runTool('Crop', { To: `${CORNER[0] + 149}, ${CORNER[1] + 99}` });
  await expect(editor.fact('Points')).toHaveText('15,000');

  await editor.fillTool('Filter', { Cloud: 'grid cropped', By: 'classification' });
  await page.getByRole('checkbox', { name: '9 Water 5,000' }).check();
  await page.getByRole('checkbox', { name: '2 Ground 10,000' }).uncheck();
  await editor.runTool('Filter');
  await expect(editor.fact('Points')).toHaveText('5,000');
  await page.getByLabel('Colour by').selectOption('classification');
  await expect(legend).toContainText('9 Water 5,000');
  expect(await editor.share((red, green, blue) => blue > 150 && blue > 1.5 * green && green > red)).toBeGreaterThan(
    0.01,
  );
});
