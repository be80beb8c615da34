import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { cube } from '../support/shapes.ts';
import { test } from './editor.ts';

const isBorderBlue = (red, _green, blue) => blue > 100 && blue > 2 * red;

/** The unit cube, 192 triangles, less two that leave a square hole in the side that the first view faces. */
function writeHoledCube(path) {
  const { points, indices } = cube(4);
  const rows = (values) => Array.from({ length: values.length / 3 }, (_, row) => values.slice(3 * row, 3 * row + 3));
  const faces = rows(indices).filter((_, face) => face !== 170 && face !== 171);
  const lines = [
    ...rows(points).map((point) => `v ${point.join(' ')}`),
    ...faces.map((face) => `f ${face.map((at) => at + 1).join(' ')}`),
  ];
  writeFileSync(path, lines.join('\n'));
  return path;
}

async function withHoledCube(launch, outputDir) {
  const editor = await launch();
  await editor.open(writeHoledCube(`${outputDir}/box.obj`));
  await expect(editor.layers).toHaveText(['box']);
  return editor;
}

test('Health marks a hole, and its report needs no scrolling', async ({ launch }, { outputDir }) => {
  const editor = await withHoledCube(launch, outputDir);
  expect(await editor.share(isBorderBlue)).toBe(0);
  const form = await editor.runTool('Health');
  await expect(form.getByLabel('Back end')).toHaveCount(0);
  await expect(editor.result('Closed')).toHaveText('no');
  await expect(editor.result('Border edges')).toHaveText('4');
  await expect(editor.result('Degenerate faces')).toBeInViewport({ ratio: 1 });
  await expect(editor.page.getByRole('figure', { name: 'Legend' })).toContainText(/Sound 94.*Border 4/);
  expect(await editor.share(isBorderBlue)).toBeGreaterThan(0.01);
});

test("Clean's form takes every type of entry, keeps them, and closes the hole", async ({ launch }, { outputDir }) => {
  const editor = await withHoledCube(launch, outputDir);
  const form = await editor.fillTool('Clean', { Weld: 'Everywhere', Tolerance: '-1', 'Smallest part (%)': '2,5' });
  await expect(form.getByLabel('Orient faces')).toBeChecked();
  await expect(form.getByText('Tolerance must be a number above 0.')).toBeVisible();
  await expect(editor.button('Clean')).toBeDisabled();
  await editor.fillTool('Voxelize');
  await editor.runTool('Clean', { Tolerance: '', 'Orient faces': false, 'Largest hole': '3' });
  await expect(editor.result('Closed')).toHaveText('no');
  await expect(editor.fact('Weld')).toHaveText('all');
  await expect(editor.fact('Min part')).toHaveText('2.5');
  await expect(editor.fact('Orient')).toHaveText('no');
  await expect(editor.fact('Tolerance')).toHaveCount(0);

  await editor.runTool('Clean', { 'Largest hole': '4' });
  await expect(editor.result('Closed')).toHaveText('yes');
  await expect(editor.result('Holes filled')).toHaveText('1');
  await expect(editor.result('Volume')).toHaveText('1');
  await expect(editor.fact('Mesh layer')).toHaveText('box clean');
  await editor.picture();
});
