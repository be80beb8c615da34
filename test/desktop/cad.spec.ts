import { createRequire } from 'node:module';
import { expect } from '@playwright/test';
import { test } from './editor.ts';

const ASSEMBLY = createRequire(import.meta.url).resolve('occt-import-js/test/testfiles/cax-if/as1-oc-214.stp');

test("a STEP assembly opens in its parts' colours, and a finer tolerance gives more triangles", async ({ launch }) => {
  const editor = await launch();
  await editor.open(ASSEMBLY);
  await expect(editor.layers).toHaveText(['as1-oc-214'], { timeout: 60_000 });
  const isBracketGreen = (red, green, blue) => green > 100 && green > 1.5 * Math.max(red, blue);
  await expect.poll(() => editor.share(isBracketGreen)).toBeGreaterThan(0.005);
  const triangles = async () => Number((await editor.fact('Triangles').innerText()).replaceAll(',', ''));
  const coarse = await triangles();
  await editor.page.getByLabel('Tolerance').fill('0.02');
  await editor.button('Tessellate again').click();
  await expect.poll(triangles).toBeGreaterThan(1.5 * coarse);
  await expect(editor.layers).toHaveCount(1);
});
