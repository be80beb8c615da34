import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { jpegOf, paint, tiffOf } from '../support/photos.ts';
import { test } from './editor.ts';

/** Flat ground under three cameras that look straight down. The first two have a green photo and a thermal one. */
function writeSurvey(folder) {
  const put = (name, content) => writeFileSync(join(folder, name), content);
  for (const name of ['sparse', 'photos', 'thermal']) mkdirSync(join(folder, name), { recursive: true });
  put(
    'ground.xyz',
    Array.from({ length: 120 * 60 }, (_, i) => `${(i % 120) / 5 - 12} ${Math.floor(i / 120) / 5 - 6} 0`).join('\n'),
  );
  put('sparse/cameras.txt', '1 PINHOLE 80 60 50 50 40 30\n');
  put(
    'sparse/images.txt',
    [5, -1, 0].map((shift, id) => `${id + 1} 0 1 0 0 ${shift + 0.1} -0.1 10 1 ${id}.jpg\n\n`).join(''),
  );
  for (const id of [0, 1]) {
    put(
      `photos/${id}.jpg`,
      jpegOf(80, 60, () => [20, 220, 30]),
    );
    put(
      `thermal/${id}.tif`,
      tiffOf(
        80,
        60,
        paint(Float32Array, 80, 60, (_, v) => [20 + v / 6]),
      ),
    );
  }
}

const isGreen = (red, green, blue) => green > 80 && green > 4 * red && green > 4 * blue;

test('Colorize puts photos on a cloud, names the missing one, and adds a thermal field', async ({ launch }, {
  outputDir,
}) => {
  writeSurvey(outputDir);
  const editor = await launch();
  await editor.open(join(outputDir, 'ground.xyz'));
  await expect(editor.layers).toHaveCount(1);
  await editor.open(join(outputDir, 'sparse', 'images.txt'));
  await expect(editor.layers).toHaveCount(2);

  await editor.runTool('Colorize', { Photos: join(outputDir, 'photos') });
  // The photos reach to x = 8.9, which is 105 of the 120 columns.
  await expect(editor.result('Colored')).toHaveText('6,300');
  await expect(editor.result('Missing')).toHaveText('2.jpg');
  expect(await editor.share(isGreen)).toBeGreaterThan(0.01);
  await expect(editor.page.getByRole('figure', { name: 'Legend' })).toContainText('No colour');
  expect(await editor.share((red, green) => red > 150 && red > 4 * green)).toBeGreaterThan(0.005);

  await editor.runTool('Colorize', { Photos: join(outputDir, 'thermal'), 'Field names': 'temperature' });
  await expect(editor.page.getByRole('figure', { name: 'Legend' })).toContainText(/temperature.*No data/is);
});
