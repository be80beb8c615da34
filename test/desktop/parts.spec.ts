import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { movedTriples, NO_MOTION, rotationOfDegrees } from '../../compute/geometry/motion/similarity.ts';
import { cross, dot, vectorAt, vectorsIn } from '../../compute/geometry/vector.ts';
import { pebble, scanOf } from '../support/part-scans.ts';
import { test } from './editor.ts';

const COMMAND = join(import.meta.dirname, '../../dist/cli/meshwright.js');
const [RADIUS, NOISE] = [30, 0.1];

test('two scans of a part become a printable file', async ({ launch }, { outputDir }) => {
  const { indices, points: unit } = pebble(3);
  const points = unit.map((value) => RADIUS * value);
  const turned = { ...NO_MOTION, rotation: rotationOfDegrees([20, 160, 30]) };
  mkdirSync(outputDir, { recursive: true });
  const paths = ['left', 'right'].map((name, seed) => {
    const density = ([x]: number[]) => +((seed ? x : -x) > -0.3 * RADIUS);
    const scan = scanOf({ points, indices }, { count: 6000, noise: NOISE, seed, density });
    const lines = vectorsIn(seed ? movedTriples(turned, scan) : scan).map(
      (point, at) => `${point.join(' ')} ${scan[3 * at + 1] > 0 ? '220 60 40' : '40 110 220'}`,
    );
    writeFileSync(join(outputDir, `${name}.xyz`), `x y z red green blue\n${lines.join('\n')}`);
    return join(outputDir, `${name}.xyz`);
  });
  const editor = await launch(...paths);
  const { page } = editor;
  await expect(editor.layers).toHaveText(['left', 'right']);

  await editor.layers.last().click();
  const form = await editor.fillTool('Register');
  await editor.button('Pairs of points').click();
  for (const [across, down] of [
    [-0.02, 0.45],
    [0.01, 0.55],
    [0.02, 0.47],
  ])
    for (const middle of [0.25, 0.75]) await page.mouse.click(...(await editor.spot(middle + across, down)));
  const rows = form.getByRole('table', { name: 'Pairs of points' }).getByRole('row');
  await expect(rows.nth(3).getByRole('cell').nth(3)).toHaveText(/^\d/);
  // Each pair's ends are marked in different views.
  const [middle] = await editor.spot(0.5, 0.5);
  const markOf = async (label) =>
    (await page.locator('.point-marks').getByText(label, { exact: true }).boundingBox()).x;
  expect([(await markOf('1')) < middle, (await markOf('1′')) > middle]).toEqual([true, true]);
  await editor.button('Remove pair 2').click();
  await expect(rows).toHaveCount(3);
  await editor.button('Clear').click();

  await editor.runTool('Register');
  await expect(editor.result('Overlap')).toHaveText(/^[45]\d/);
  expect(Number(await editor.result('RMS').innerText())).toBeLessThan(1.5 * NOISE);
  for (const name of ['Hide left', 'Show right', 'Hide right registered'])
    await expect(editor.button(name)).toBeVisible();
  await editor.runTool('Merge', { left: true });
  await expect(editor.fact('Points')).toHaveText('12,000');
  await editor.runTool('Reconstruct');
  await expect(editor.result('Closed')).toHaveText('yes');
  expect(await editor.share((red, _, blue) => red > 2 * blue && red > 80)).toBeGreaterThan(0.01);
  await editor.runTool('Repair');
  await expect(editor.layers).toHaveCount(6);

  await editor.writeTo('exportLayer', `${outputDir}/part.stl`);
  const health = JSON.parse(spawnSync(process.execPath, [COMMAND, 'health', `${outputDir}/part.stl`, '--json']).stdout);
  let volume = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(points, indices[at + corner]));
    volume += dot(a, cross(b, c)) / 6;
  }
  expect(health).toMatchObject({ closed: true, crossings: 0, euler: 2 });
  expect(health.volume / volume).toBeCloseTo(1, 2);
});
