import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { seededRandom } from '../../compute/core/random.ts';
import { lasOf, variableRecord } from '../support/las-file.ts';
import { test } from './editor.ts';

const CONE = (Math.PI * 8 * 8 * 4) / 3;

/** A cone in the middle of a sloping yard of 40 by 40 m in UTM zone 32N, with a shed in a corner. */
function yard() {
  const random = seededRandom(1);
  const fill = (row: Buffer) => {
    const [x, y] = [40 * random(), 40 * random()];
    const [pile, isShed] = [Math.max(0, 4 - Math.hypot(x - 20, y - 20) / 2), x > 2 && x < 8 && y > 32 && y < 37];
    const z = 300 + (isShed ? 5 : x / 10 + pile) + 0.06 * (random() - 0.5);
    for (const [axis, value] of [x, y, z].entries()) row.writeInt32LE(Math.round(100 * value), 4 * axis);
    for (const [at, part] of (isShed ? [90, 90, 100] : pile ? [200, 180, 130] : [70, 120, 60]).entries())
      row.writeUInt16LE(257 * part, 20 + 2 * at);
  };
  const keys = Uint16Array.of(1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632);
  return lasOf({
    format: 2,
    count: 20_000,
    fill,
    records: [variableRecord('LASF_Projection', 34735, new Uint8Array(keys.buffer))],
  });
}

test('a LAZ survey gives a terrain, contours and a stockpile report', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  const { page } = editor;
  writeFileSync(`${outputDir}/flown.las`, yard());
  await editor.open(`${outputDir}/flown.las`);
  await editor.writeTo('exportLayer', `${outputDir}/yard.laz`);
  await editor.menu('deleteLayer');
  await editor.open(`${outputDir}/yard.laz`);
  await expect(editor.layers).toHaveText([/^yard/]);

  await editor.menu('viewTop');
  const form = await editor.fillTool('Volume');
  const box = await page.locator('.canvas-host canvas').boundingBox();
  const [left, top, right, bottom] = await editor.extent(
    (red, green, blue) => red > 110 && red > green && green > 1.2 * blue,
  );
  const [across, down] = [0.012, (0.012 * box.width) / box.height];
  const corners = [
    [left - across, top - down],
    [right + across, top - down],
    [right + across, bottom + down],
    [left - across, bottom + down],
  ];
  for (const [x, y] of corners) await page.mouse.click(...(await editor.spot(x, y)));
  await expect(form.getByRole('status')).toContainText('4 corners');
  await form.getByRole('button', { name: 'Volume', exact: true }).click();
  await expect(editor.result('Above')).toHaveText(/^[\d.]+ m³$/);
  const above = Number.parseFloat(await editor.result('Above').innerText());
  expect(Math.abs(above / CONE - 1)).toBeLessThan(0.005);
  await expect.poll(() => editor.share((red, green) => red > 130 && red > 2 * green)).toBeGreaterThan(0.001);

  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/pile.html` });
  await editor.button('Report…').click();
  await expect(editor.doneJobs.filter({ hasText: 'Write pile.html' })).toHaveCount(1);
  const report = readFileSync(`${outputDir}/pile.html`, 'utf8');
  for (const text of [String(Math.floor(above)), 'm³', 'EPSG:32632', 'yard', 'data:image/png'])
    expect(report).toContain(text);

  await editor.runTool('Raster', { Of: 'Terrain' });
  await expect(editor.layers).toHaveText(['yard', 'yard volume', 'yard terrain']);
  await editor.writeTo('exportLayer', `${outputDir}/terrain.tif`);
  await editor.runTool('Contours', { Interval: '1' });
  await expect(editor.result('Lines')).toHaveText(/^\d+$/);
  await editor.writeTo('exportLayer', `${outputDir}/contours.geojson`);
  const { features } = JSON.parse(readFileSync(`${outputDir}/contours.geojson`, 'utf8'));
  expect([...new Set(features.map(({ properties }) => properties.elevation))]).toEqual([301, 302, 303, 304, 305]);
});
