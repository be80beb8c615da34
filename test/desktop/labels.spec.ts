import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './editor.ts';

test('a Slicer segmentation opens, and ticking its segments keeps just those', async ({ launch }, testInfo) => {
  const names = ['Liver', 'Kidney', 'Spleen'];
  const header = [
    'NRRD0004\ntype: uchar\ndimension: 3\nspace: left-posterior-superior\nsizes: 12 5 4\nencoding: raw',
    'space directions: (-1,0,0) (0,-1,0) (0,0,2)',
    ...names.map((name, index) => `Segment${index}_Name:=${name}\nSegment${index}_LabelValue:=${index + 1}`),
  ];
  const path = testInfo.outputPath('case.seg.nrrd');
  const body = Uint8Array.from({ length: 240 }, (_, at) => [1, 1, 1, 1, 1, 0, 2, 2, 0, 3, 3, 3][at % 12]);
  writeFileSync(path, Buffer.concat([Buffer.from(`${header.join('\n')}\n\n`), body]));
  const editor = await launch(path);
  await expect(editor.fact('Voxels')).toHaveText('200');

  const form = await editor.fillTool('Labels');
  await expect(form.getByRole('checkbox', { name: 'Liver' })).toBeChecked();
  await form.getByRole('checkbox', { name: 'Spleen' }).check();
  await form.getByRole('checkbox', { name: 'Kidney' }).check();
  await form.getByRole('checkbox', { name: 'Liver' }).uncheck();
  await expect(form.getByLabel('Keep', { exact: true })).toHaveValue('2, 3');
  await form.getByRole('button', { name: 'Labels', exact: true }).click();
  await expect(editor.fact('Voxels')).toHaveText('100');
  await editor.menu('undo');
  await expect(editor.fact('Voxels')).toHaveText('200');
});

test('a scan from a tilted gantry opens sliced, and Threshold takes a round ball from it', async ({
  launch,
}, testInfo) => {
  const header = [
    'NRRD0004\ntype: int8\ndimension: 3\nspace: left-posterior-superior\nsizes: 48 80 48\nencoding: raw',
    'space directions: (1,0,0) (0,1,0) (0,0.6,1)',
  ];
  const body = Int8Array.from({ length: 48 * 80 * 48 }, (_, at) => {
    const [x, y, z] = [(at % 48) - 23.5, (Math.floor(at / 48) % 80) - 39.5, Math.floor(at / (48 * 80)) - 23.5];
    return Math.hypot(x, y + 0.6 * z, z) < 16 ? 100 : -100;
  });
  const path = testInfo.outputPath('tilted.nrrd');
  writeFileSync(path, Buffer.concat([Buffer.from(`${header.join('\n')}\n\n`), new Uint8Array(body.buffer)]));
  const editor = await launch(path);
  await expect(editor.page.getByLabel('Slice', { exact: true })).toHaveValue('planes');

  await editor.runTool('Threshold', { 'At least': '0' });
  await expect(editor.fact('Voxels')).toHaveText(body.filter((value) => value > 0).length.toLocaleString('en'));
  const isBall = (red, green, blue) => red > 70 && red > green && red > 2 * blue;
  const [left, top, right, bottom] = await editor.extent(isBall);
  // Only an upright ellipse fills a quarter of pi of its box, and a ball that was drawn without its shear would lean.
  const fill = (await editor.share(isBall)) / ((right - left) * (bottom - top));
  const { width, height } = await editor.page.locator('.canvas-host canvas').boundingBox();
  expect(Math.abs(fill - Math.PI / 4)).toBeLessThan(0.03);
  expect(Math.abs(((right - left) * width) / ((bottom - top) * height) - 1)).toBeLessThan(0.05);
});
