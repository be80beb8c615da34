import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './editor.ts';

test('a cloud is reprojected in its panel, and its LAZ export states the new system', async ({ launch }, {
  outputDir,
}) => {
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(
    `${outputDir}/site.xyz`,
    '# crs EPSG:32633\n700000 4500000 100\n700020 4500010 101\n700010 4500020 102\n',
  );
  const editor = await launch(`${outputDir}/site.xyz`);
  const properties = editor.page.getByRole('region', { name: 'Properties' }).last();
  await expect(properties).toContainText('UTM zone 33N');
  await editor.runTool('Reproject', { To: 'EPSG:32634' });
  await expect(properties).toContainText('UTM zone 34N');
  // From PROJ.
  await expect(editor.fact('Min')).toHaveText(/^192,?513\.65/);
  await editor.writeTo('exportLayer', `${outputDir}/utm.laz`);
  await editor.open(`${outputDir}/utm.laz`);
  await expect(editor.layers).toHaveCount(3);
  await expect(properties).toContainText('UTM zone 34N');
  await editor.picture();
});
