import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { dragon } from '../support/real-files.ts';
import { isMeshColor, isVoxelColor, test } from './editor.ts';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

test('a scan is opened, voxelized on the GPU, undone, redone, saved and reopened', async ({ launch }, {
  outputDir,
}) => {
  const editor = await launch();
  await expect(editor.page.getByRole('button', { name: 'Voxelize', exact: true })).toBeDisabled();
  await expect(editor.page.getByText('Open a mesh or a point cloud first.')).toBeVisible();
  await editor.open(dragon(3));
  await expect(editor.fact('Triangles')).toHaveText('47,794');
  const meshShare = await editor.share(isMeshColor);
  expect(meshShare).toBeGreaterThan(0.1);

  await editor.runTool('Voxelize', { Resolution: '96', 'Back end': 'GPU' });
  await expect(editor.layers).toHaveText(['dragon_vrip_res3', 'dragon_vrip_res3 voxels']);
  await expect(editor.fact('Back end')).toHaveText('GPU');
  await expect(editor.fact('Grid')).toHaveText('96 × 68 × 43');
  // The voxels cover the mesh's outline, and a rim of about one voxel.
  const voxelShare = await editor.share(isVoxelColor);
  expect(voxelShare / meshShare).toBeGreaterThan(1);
  expect(voxelShare / meshShare).toBeLessThan(1.2);

  await editor.menu('undo');
  await expect(editor.layers).toHaveCount(1);
  expect(await editor.share(isMeshColor)).toBe(meshShare);
  await editor.page.getByRole('button', { name: 'Redo' }).click();
  await expect(editor.layers).toHaveCount(2);
  await editor.writeTo('exportLayer', `${outputDir}/before.binvox`);
  expect(await editor.title).toBe('• Untitled – Meshwright');
  await editor.writeTo('save', `${outputDir}/dragon`);
  await expect.poll(() => editor.title).toBe('dragon – Meshwright');
  await editor.quit();
  expect(readdirSync(editor.scratch)).toEqual([]);

  const again = await launch(`${outputDir}/dragon.mwproj`);
  await expect(again.layers).toHaveText(['dragon_vrip_res3', 'dragon_vrip_res3 voxels']);
  await expect(again.fact('Resolution')).toHaveText('96');
  expect(await again.share(isVoxelColor)).toBeCloseTo(voxelShare, 3);
  await again.writeTo('exportLayer', `${outputDir}/after.binvox`);
  expect(readFileSync(`${outputDir}/after.binvox`).equals(readFileSync(`${outputDir}/before.binvox`))).toBe(true);
});

test('the survey sample gets a map of views, with its cameras drawn, alike on both back ends', async ({ launch }) => {
  const editor = await launch();
  await editor.page.getByRole('button', { name: /Drone survey/ }).click();
  await expect(editor.layers).toHaveText(['Town', 'Flight']);
  const isFrustum = (red, green, blue) => red > 200 && green < 140 && blue > 120;
  const isTeal = (red, green, blue) => red < 60 && green > 100 && blue > 110;
  expect(await editor.share(isFrustum)).toBeGreaterThan(0.002);
  expect(await editor.share(isTeal)).toBe(0);

  const seen = [];
  for (const backend of ['CPU', 'GPU']) {
    await editor.fillTool('Occlusion', { 'Back end': backend });
    await editor.button(backend === 'CPU' ? 'Occlusion' : 'Try again on Town').click();
    await expect(editor.fact('Back end')).toHaveText(backend);
    await expect(editor.fact('Cloud layer')).toHaveText('Town');
    seen.push(Number((await editor.fact('Seen').innerText()).replaceAll(',', '')));
  }
  expect(seen[0]).toBeGreaterThan(400_000);
  expect(Math.abs(seen[0] - seen[1])).toBeLessThan(100);
  await expect(editor.page.getByRole('figure', { name: 'Legend' })).toContainText('views');
  expect(await editor.share(isTeal)).toBeGreaterThan(0.03);
});

test('a dropped file opens, and its name stays text', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  const path = `${outputDir}/<img src=x> é.obj`;
  writeFileSync(path, TRIANGLE);
  const devtools = await editor.page.context().newCDPSession(editor.page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 700,
      y: 400,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    });
  }
  await expect(editor.layers).toHaveText(['<img src=x> é']);
  await expect(editor.page.locator('img')).toHaveCount(0);
});

test('edits to a layer are undone one by one, and data that no step needs is freed', async ({ launch }) => {
  const editor = await launch();
  await editor.page.getByRole('button', { name: /Spur gear/ }).click();
  await editor.page.getByLabel('Name').fill('Pinion');
  await editor.page.keyboard.press('Enter');
  await editor.runTool('Voxelize', { 'Grid by': 'Voxel size', 'Voxel size': '0,5' });
  await expect(editor.fact('Grid')).toHaveText('160 × 160 × 36');
  await editor.menu('deleteLayer');
  await expect(editor.layers).toHaveText(['Pinion']);
  for (const names of [['Pinion', 'Pinion voxels'], ['Pinion'], ['Gear']]) {
    await editor.page.getByRole('button', { name: 'Undo' }).click();
    await expect(editor.layers).toHaveText(names);
  }
  expect(editor.blobCount).toBe(4);
  await editor.page.getByRole('button', { name: 'Hide Gear' }).click();
  await expect.poll(() => editor.blobCount).toBe(2);
  expect(await editor.share(isMeshColor)).toBe(0);
});

test('closing with unsaved changes asks first', async ({ launch }, { outputDir }) => {
  const editor = await launch(dragon(4));
  await expect.poll(() => editor.title).toContain('•');
  const window = await editor.app.browserWindow(editor.page);
  await editor.app.evaluate(
    ({ dialog }) =>
      void Object.assign(dialog, {
        showMessageBox: async () => ({ response: 2, asked: Object.assign(globalThis, { wasAsked: true }) }),
      }),
  );
  await window.evaluate((own) => own.close());
  await expect.poll(() => editor.app.evaluate(() => globalThis.wasAsked)).toBe(true);
  await expect(editor.layers).toHaveCount(1);

  await editor.answer('showMessageBox', { response: 0 });
  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/kept.mwproj` });
  await editor.quit();
  expect(readdirSync(outputDir)).toContain('kept.mwproj');
});
