import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { cube } from '../support/shapes.ts';
import { test } from './editor.ts';

function objOf({ points, indices }) {
  const rows = (tag, values) =>
    Array.from({ length: values.length / 3 }, (_, i) => `${tag} ${values.slice(3 * i, 3 * i + 3).join(' ')}`);
  return [
    ...rows('v', points),
    ...rows(
      'f',
      indices.map((index) => index + 1),
    ),
  ].join('\n');
}

test('a part is inspected against its design, reported, cut along a drawn line, and capped', async ({ launch }, {
  outputDir,
}) => {
  const editor = await launch();
  const { page } = editor;
  // The top swells by 1 and the front sinks by 1.
  const swell = (u, v) => Math.max(0, 1 - 9 * ((u - 0.5) ** 2 + (v - 0.5) ** 2));
  const made = ([x, y, z]) => [60 * x, 30 * y + (y === 1 ? swell(x, z) : 0), 40 * z - (z === 1 ? swell(x, y) : 0)];
  writeFileSync(`${outputDir}/design.obj`, objOf(cube(1, ([x, y, z]) => [60 * x, 30 * y, 40 * z])));
  writeFileSync(`${outputDir}/R&D part.obj`, objOf(cube(24, made)));
  await editor.open(`${outputDir}/design.obj`, `${outputDir}/R&D part.obj`);
  await expect(editor.layers).toHaveCount(2);
  await editor.layers.getByText('R&D part').click();
  await page.getByLabel('Units', { exact: true }).selectOption('mm');

  await editor.runTool('Compare', { Reference: 'design', Signed: true, Tolerance: '0.2' });
  await expect(editor.result('Within tolerance')).toHaveText(/^8\d\.\d+%$/);
  await expect(page.getByRole('figure', { name: 'Legend' })).toContainText('Within 0.2');
  await expect
    .poll(() => editor.share((red, green, blue) => red > 1.8 * green && red > 1.8 * blue))
    .toBeGreaterThan(0.002);
  expect(await editor.share((red, _, blue) => blue > 2 * red && blue > 90)).toBeGreaterThan(0.005);
  await page.screenshot({ path: `${outputDir}/compare.png` });
  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/report.html` });
  await editor.button('Report…').click();
  await expect(editor.doneJobs.filter({ hasText: 'Write report.html' })).toHaveCount(1);
  expect(readFileSync(`${outputDir}/report.html`, 'utf8')).toMatch(
    /<h1>Compare: R&#38;D part<.*Tolerance<\/dt><dd>0.2 mm/,
  );

  const form = await editor.fillTool('Section');
  await page.mouse.click(...(await editor.spot(0.25, 0.335)));
  await expect(form.getByRole('status')).toHaveText('Click where the line goes next.');
  await page.mouse.click(...(await editor.spot(0.78, 0.335)));
  await expect(form.getByRole('status')).toHaveText('Click to lengthen the line.');
  await editor.runTool('Section');
  await expect(editor.result('Open lines')).toHaveText('2');
  await form.getByRole('img', { name: 'Profile' }).click({ position: { x: 170, y: 20 } });
  await expect(form.getByText(/^Distance [\d.]+ mm · Height 30\.\d+ mm$/)).toBeVisible();
  await page.screenshot({ path: `${outputDir}/profile.png` });
  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/profile.csv` });
  await editor.button('Save the plot as CSV').click();
  await expect(() => expect(readFileSync(`${outputDir}/profile.csv`, 'utf8')).toContain('Height (mm)')).toPass();
  await editor.button('Enlarge the plot').click();
  await expect(page.getByRole('dialog', { name: 'Profile' })).toContainText('Distance (mm)');
  await page.screenshot({ path: `${outputDir}/large.png` });
  await editor.button('Close').click();

  const isCap = (red, green, blue) => red === 200 && green === 100 && blue === 60;
  await editor.menu('sections');
  await expect.poll(() => editor.share(isCap)).toBeGreaterThan(0.02);
});
