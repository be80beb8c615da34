import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { seededRandom } from '../../compute/core/random.ts';
import { ballAt, narrowing, vessel } from '../support/body-shapes.ts';
import { dicomSeries, PATIENT, tablePositions, writeDicomFolder } from '../support/dicom-file.ts';
import { isMeshColor, test } from './editor.ts';

const COMMAND = join(import.meta.dirname, '../../dist/cli/meshwright.js');
const [SIDE, PIXEL, SLICES, STEP] = [96, 0.7, 56, 1.25];

/** A neck round the origin: an artery of 8 mm that leans in the coronal plane and narrows by half, a spine and a chip of bone. */
function writeNeck(folder: string): string {
  const tissues = [
    [([x, y]) => Math.hypot(x, 1.1 * y) - 31, 1040],
    [vessel([-16, 0, -40], [0.2, 0, 1], 82, (along) => 4 * narrowing(50, 45, 9)(along)), 310],
    [([x, y]) => Math.hypot(x - 4, y - 17) - 7, 900],
    [ballAt([16, 0, 10], 4), 900],
  ];
  const random = seededRandom(3);
  const valueAt = (...point) =>
    tissues.reduce((sum, [shape, contrast]) => sum + contrast / (1 + Math.exp(shape(point) / 0.25)), -1000) +
    30 * (random() + random() - 1);
  const positions = tablePositions([(-SIDE * PIXEL) / 2, (-SIDE * PIXEL) / 2, (-SLICES * STEP) / 2], STEP, SLICES);
  return writeDicomFolder(folder, dicomSeries({ size: [SIDE, SIDE], pixelSize: [PIXEL, PIXEL], positions, valueAt }));
}

const numberIn = async (locator) => Number.parseFloat((await locator.innerText()).replaceAll(',', ''));

test('from a DICOM folder to a model and a stenosis report', async ({ launch }, info) => {
  const folder = writeNeck(info.outputPath('disc'));
  const editor = await launch(folder);
  const { page } = editor;
  const view = (name: string) => page.getByRole('region', { name, exact: true });
  const drawn = () => expect(page.locator('canvas[aria-busy="true"]')).toHaveCount(0);
  /** Where the coronal view draws a point: the patient's left is to the right, and the head is up. */
  const spot = async (x: number, z: number): Promise<[number, number]> => {
    const box = await view('Coronal').locator('canvas').boundingBox();
    const scale = 0.9 * Math.min(box.width / (SIDE * PIXEL), box.height / (SLICES * STEP));
    return [box.x + box.width / 2 + (x + PIXEL / 2) * scale, box.y + box.height / 2 - (z + STEP / 2) * scale];
  };
  const click = async (x: number, z: number) => page.mouse.click(...(await spot(x, z)));
  const stroke = async (from: [number, number], to: [number, number]) => {
    await page.mouse.move(...(await spot(...from)));
    await page.mouse.down();
    await page.mouse.move(...(await spot(...to)), { steps: 3 });
    await page.mouse.up();
  };
  const run = async (title: string, choices = {}) => {
    const before = await editor.layers.count();
    await editor.runTool(title, choices);
    await expect(editor.layers).toHaveCount(before + 1);
  };
  /** The value at the crosshair, and its x, y and z. */
  const readOut = async (name: string) => {
    await drawn();
    return (await view(name).getByLabel('Value').innerText()).match(/-?[\d.]+/g).map(Number);
  };

  await expect(view('Coronal').locator('.bearing')).toHaveText(['R', 'L', 'S', 'I']);
  await click(16, 10);
  expect(Math.abs((await readOut('Axial'))[0] - 940)).toBeLessThan(35);

  await run('Threshold', { 'At least': '490' });
  await editor.fillTool('Islands', { 'Remove them': true });
  await editor.button('Choose by clicking').click();
  await click(16, 10);
  await run('Islands');
  expect((await numberIn(editor.result('Removed volume'))) / ((4 / 3) * Math.PI * 4 ** 3)).toBeCloseTo(1, 1);

  await editor.fillTool('Paint', { 'Brush radius': '3' });
  await stroke([10, -20], [10, 0]);
  const inOneSlice = (20 * 6 + Math.PI * 3 ** 2) * PIXEL;
  expect(Math.abs((await numberIn(editor.result('Added volume'))) / inOneSlice - 1)).toBeLessThan(0.1);
  const painted = await editor.fact('Voxels').innerText();
  await editor.fillTool('Paint', { Erase: true });
  await stroke([4, -10], [16, -10]);
  await expect(editor.fact('Voxels')).not.toHaveText(painted);
  await expect(editor.layers).toHaveCount(4);
  const erased = await numberIn(editor.fact('Voxels'));
  const [recipe, replayed, report] = ['bone.json', 'replayed', 'artery.html'].map((name) => info.outputPath(name));
  await editor.answer('showSaveDialog', { canceled: false, filePath: recipe });
  await editor.menu('exportRecipe');
  await expect.poll(() => existsSync(recipe)).toBe(true);
  const output = execFileSync(process.execPath, [COMMAND, 'run', recipe, folder, '--out-dir', replayed, '--json']);
  expect(JSON.parse(String(output)).files).toMatchObject([{ voxels: erased }]);
  await editor.menu('undo');
  await expect(editor.fact('Voxels')).toHaveText(painted);
  await editor.menu('undo');

  await editor.fillTool('Surface');
  await editor.button("Follow the scan's grey values").click();
  await run('Surface');
  expect((await numberIn(editor.result('Volume'))) / (Math.PI * 7 ** 2 * SLICES * STEP)).toBeCloseTo(1, 1);

  await run('Drill', { Diameter: '4', 'Right through': true, Entry: '4, 17, -20', Tip: '4, 17, 20' });
  expect((await numberIn(editor.result('Removed volume'))) / (Math.PI * 2 ** 2 * SLICES * STEP)).toBeCloseTo(1, 1);
  await expect(editor.fact('Triangles')).toBeVisible();

  await editor.fillTool('Grow from a seed');
  await click(-13, -25);
  await run('Grow from a seed');
  await editor.fillTool('Centre line');
  await click(-13.6, -28);
  await click(-2.4, 28);
  await run('Centre line');
  const stenosis = await numberIn(editor.result('Stenosis'));
  expect(Math.abs(stenosis - 50)).toBeLessThan(5);
  // The narrowing is 45 mm along the artery, at a height of 4.1 mm.
  expect(Math.abs((await readOut('Axial'))[3] - 4.1)).toBeLessThan(2);
  const plots = view('Along the line');
  await plots.locator('.plot-area').click({ position: { x: 120, y: 40 } });
  const [lumen, , , height] = await readOut('Axial');
  expect([Math.abs(lumen - 350) < 35, height < -15]).toEqual([true, true]);

  await editor.button('Straightened').click();
  await expect(view('Cross-section')).toBeVisible();
  expect(Math.abs((await readOut('Cross-section'))[3] - 1.02 * (height + 28))).toBeLessThan(1);
  await editor.button('Fly through').click();
  await editor.button('Pause').click();
  // From inside, the wall is all round.
  expect(await editor.share(isMeshColor)).toBeGreaterThan(0.5);

  await editor.answer('showSaveDialog', { canceled: false, filePath: report });
  await plots.getByRole('button', { name: 'Report…' }).click();
  await expect(editor.doneJobs.filter({ hasText: 'artery.html' })).toHaveCount(1);
  const html = readFileSync(report, 'utf8');
  expect(Number(/Stenosis<[^%]*?>([\d.]+)%/.exec(html)[1])).toBeCloseTo(stenosis, 0);
  for (const secret of [...PATIENT.name.split('^'), PATIENT.id, folder]) expect(html).not.toContain(secret);
});
