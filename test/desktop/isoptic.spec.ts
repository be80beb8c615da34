import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { boxAngle } from '../support/reference-angles.ts';
import { cube, torus } from '../support/shapes.ts';
import { isMeshColor, test } from './editor.ts';

function objFile(name: string, { points, indices }) {
  const rows = (values, mark: string, shift: number) =>
    Array.from({ length: values.length / 3 }, (_, row) =>
      [mark, ...[0, 1, 2].map((k) => values[3 * row + k] + shift)].join(' '),
    );
  const path = test.info().outputPath(`${name}.obj`);
  writeFileSync(path, [...rows(points, 'v', 0), ...rows(indices, 'f', 1)].join('\n'));
  return path;
}

test('the probe reads the solid angle as it is dragged, and gives a surface and a slice', async ({ launch }) => {
  const editor = await launch(objFile('cube', cube()));
  await expect(editor.layers).toHaveText(['cube']);
  const form = await editor.fillTool('Isoptic surface', { Step: '0.15' });
  await editor.button('Angle probe').click();
  const reading = editor.page.getByRole('region', { name: 'Probe reading' });
  const checkedAngle = async () => {
    await expect(reading).toHaveAttribute('aria-busy', 'false');
    const angle = Number.parseFloat(await reading.locator('output').innerText());
    const [x, y, z] = (await reading.locator('span').innerText()).split(',').map(Number);
    expect(angle).toBeCloseTo(boxAngle([x, y, z]), 2);
    return angle;
  };
  const near = await checkedAngle();
  await editor.button("Probe's place").hover();
  await editor.page.mouse.down();
  await editor.page.mouse.move(...(await editor.spot(0.92, 0.2)), { steps: 4 });
  await editor.page.mouse.up();
  const far = await checkedAngle();
  expect(far).toBeLessThan(near);
  await expect(reading.getByRole('img', { name: 'Silhouette' }).locator('path')).toHaveAttribute('d', /^M0 0L/);

  await editor.button('Use its angle').click();
  await expect(form.getByLabel('Solid angle (sr)')).toHaveValue(String(far));
  await editor.runTool('Isoptic surface');
  await expect(editor.result('Angle')).toHaveText(`${far} sr`);
  await editor.button('Slice').click();
  await expect(editor.layers).toHaveText(['cube', 'cube isoptic', 'cube slice']);
  await expect(editor.page.locator('.legend')).toContainText('steradians');
  expect(await checkedAngle()).toBe(far);
  await editor.picture();
});

test('a planned path plays in the viewport and shows its coverage', async ({ launch }) => {
  const editor = await launch(objFile('ring', torus(24, 10)));
  await expect(editor.layers).toHaveText(['ring']);
  const form = await editor.runTool('Camera path', {
    Views: '6',
    'Share of the picture': '0.1',
    'Picture width': '600',
  });
  await expect(editor.layers).toHaveText(['ring', 'ring path']);
  await form.getByRole('button', { name: 'Play path' }).click();
  await editor.button('Pause').click();
  expect(await editor.share(isMeshColor)).toBeGreaterThan(0.05);
  await form.getByRole('button', { name: 'Show coverage' }).click();
  await expect(editor.layers).toHaveText(['ring', 'ring path', 'ring coverage']);
  await expect(editor.page.locator('.legend')).toContainText(/views/i);
  await editor.picture();
});
