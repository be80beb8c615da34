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
