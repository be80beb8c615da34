import { expect } from '@playwright/test';
import { dragon } from '../support/real-files.ts';
import { test } from './editor.ts';

const SOURCE = 'dragon_vrip_res3';
const isCold = (red, _green, blue) => blue > 80 && blue > 1.5 * red;
const numberIn = async (locator) => Number((await locator.innerText()).replaceAll(',', ''));

async function withDragon(launch) {
  const editor = await launch(dragon(3));
  await expect(editor.layers).toHaveText([SOURCE]);
  return editor;
}

test('a preview and then a full run are each set beside the original', async ({ launch }) => {
  const editor = await withDragon(launch);
  await editor.fillTool('Decimate', { Target: 'Largest error' });
  await expect(editor.button('Quick preview')).toBeDisabled();
  await editor.fillTool('Decimate', { Target: 'Ratio', Ratio: '0.1' });
  await editor.button('Quick preview').click();
  await expect(editor.fact('Method')).toHaveText('cluster');
  await editor.button('Compare with original').click();
  await editor.runTool('Decimate');
  await expect(editor.fact('Method')).toHaveText('patches');
  await expect(editor.fact('Mesh layer')).toHaveText(SOURCE);
  const triangles = await editor.fact('Triangles').innerText();
  await expect(editor.page.locator('.wipe-label strong')).toHaveText(['47,794 triangles', `${triangles} triangles`]);
  await editor.button('Wireframe').click();
  await editor.picture();
});

test('the error of a result is shown as a heat map with a histogram', async ({ launch }) => {
  const editor = await withDragon(launch);
  await editor.runTool('Decimate', { Ratio: '0.1' });
  await editor.button('Error heat map').click();
  await expect(editor.fact('Reference layer')).toHaveText(SOURCE);
  const legend = editor.page.getByRole('figure', { name: 'Legend' });
  await expect(legend).toContainText('distance');
  await expect(legend.getByRole('img', { name: /^Histogram/ })).toBeVisible();
  expect(await editor.share(isCold)).toBeGreaterThan(0.05);
  expect(await numberIn(editor.result('Hausdorff'))).toBeGreaterThan(await numberIn(editor.result('Mean')));
  // Another try starts from the original, and not from the map.
  await expect(editor.button(`Try again on ${SOURCE}`)).toBeVisible();
});

test('Compare needs two layers, and offers a result and its source', async ({ launch }) => {
  const editor = await withDragon(launch);
  const form = await editor.fillTool('Compare');
  await expect(form.getByText('Open another mesh or a point cloud first.')).toBeVisible();
  await editor.runTool('Clean');
  await expect(editor.layers).toHaveCount(2);
  await editor.fillTool('Compare');
  await expect(form.locator('option:checked')).toContainText([`${SOURCE} clean`, new RegExp(`^${SOURCE}$`)]);
});

test('patches get distinct colours, and coarser levels come hidden in the same undo step', async ({ launch }) => {
  const editor = await withDragon(launch);
  await editor.runTool('Decimate', { Ratio: '0.5', 'Levels of detail': '3', 'Show patches': true, 'Back end': 'GPU' });
  await expect(editor.layers).toHaveCount(4);
  await expect(editor.page.getByRole('button', { name: /^Hide / })).toHaveCount(1);
  await expect(editor.page.getByLabel('Colour by')).toHaveValue('patch');
  await expect(editor.page.getByRole('figure', { name: 'Legend' })).toHaveCount(0);
  const pixels = await editor.picture();
  for (const channel of [0, 1, 2]) {
    const leading = pixels.filter((pixel) => [1, 2].every((step) => pixel[channel] > pixel[(channel + step) % 3] + 20));
    expect(leading.length / pixels.length).toBeGreaterThan(0.005);
  }
  await editor.menu('undo');
  await expect(editor.layers).toHaveText([SOURCE]);
  await editor.menu('redo');
  await expect(editor.layers).toHaveCount(4);
  await editor.picture();
});
