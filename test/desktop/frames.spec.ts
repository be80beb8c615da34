import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { encode } from 'fast-png';
import { brickFile } from './brick.ts';
import { isMeshColor, test } from './editor.ts';

const COMMAND = join(import.meta.dirname, '../../dist/cli/meshwright.js');

test('a part and its GLB are drawn in one place, whichever is selected, and are no distance apart', async ({ launch }, {
  outputDir,
}) => {
  const brick = brickFile(outputDir);
  for (const name of ['print.3mf', 'web.glb'])
    spawnSync(process.execPath, [
      COMMAND,
      'convert',
      brick,
      '--units',
      'mm',
      '--up',
      'z',
      '-o',
      `${outputDir}/${name}`,
    ]);
  const editor = await launch(`${outputDir}/print.3mf`);
  await expect(editor.layers).toHaveText(['print']);
  const alone = await editor.extent(isMeshColor);
  await editor.open(`${outputDir}/web.glb`);
  await expect(editor.fact('Max')).toHaveText('0.04, 0.01, 0 m');
  await editor.layers.first().click();
  await editor.menu('viewFront');
  const together = await editor.extent(isMeshColor);
  await editor.layers.last().click();
  await expect(editor.fact('Max')).toHaveText('0.04, 0.01, 0 m');
  expect(await editor.extent(isMeshColor)).toEqual(together.map((side) => expect.closeTo(side, 2)));
  expect(together[2] - together[0]).toBeGreaterThan(0.5 * (alone[2] - alone[0]));

  await editor.runTool('Compare');
  await expect(editor.layers).toHaveCount(3);
  expect(Number.parseFloat(await editor.result('Hausdorff').textContent())).toBeLessThan(1e-6);
  expect(await editor.share((red, _, blue) => blue > 2 * red + 40)).toBeGreaterThan(0.1);
});

test('a texture from far outside is left out until its folder is chosen', async ({ launch }, { outputDir }) => {
  for (const name of ['download/model', 'private']) mkdirSync(`${outputDir}/${name}`, { recursive: true });
  writeFileSync(`${outputDir}/private/photo.png`, encode({ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) }));
  writeFileSync(`${outputDir}/download/model/m.mtl`, 'newmtl m\nmap_Kd ../../private/photo.png\n');
  const model = `${outputDir}/download/model/m.obj`;
  writeFileSync(model, 'mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n');
  const editor = await launch(model);
  await expect(editor.fact('Textures')).toHaveText('0');
  await editor.answer('showOpenDialog', { canceled: false, filePaths: [`${outputDir}/private`] });
  await editor.page.getByLabel('Texture folder').click();
  await expect(editor.fact('Textures')).toHaveText('1');
});
