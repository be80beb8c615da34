import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { encode } from 'fast-png';
import { isMeshColor, isVoxelColor, test } from './editor.ts';

const isRed = (red, green, blue) => red > 100 && red > 3 * Math.max(green, blue);
const isGreen = (red, green, blue) => isRed(green, red, blue);
const isBlue = (red, green, blue) => isRed(blue, red, green);

async function openText(editor, path, text) {
  const before = await editor.layers.count();
  writeFileSync(path, text);
  await editor.open(path);
  await expect(editor.layers).toHaveCount(before + 1);
}

/** Where the pixels that pass a test lie, on average. */
function centreOf(pixels, matches) {
  const found = pixels.filter((pixel) => matches(...pixel));
  expect(found.length / pixels.length).toBeGreaterThan(0.02);
  const [x, y] = [3, 4].map((at) => found.reduce((sum, pixel) => sum + pixel[at], 0) / found.length);
  return { x, y };
}

/** Two squares side by side, their triangles mixed: the left has a texture, red over blue, and the right is green. */
async function openSign(editor, folder, image) {
  writeFileSync(`${folder}/flag.png`, image);
  writeFileSync(`${folder}/sign.mtl`, 'newmtl flag\nKd 1 1 1\nmap_Kd flag.png\nnewmtl paint\nKd 0 1 0\n');
  await openText(
    editor,
    `${folder}/sign.obj`,
    `mtllib sign.mtl\nv 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1
usemtl flag\nf 1/1 2/2 5/4\nusemtl paint\nf 2/1 3/2 6/4\nusemtl flag\nf 1/1 5/4 4/3\nusemtl paint\nf 2/1 6/4 5/3\n`,
  );
}

/** Taller than the view keeps when it draws in software. */
function flagImage() {
  const [width, height] = [4, 4096];
  const data = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) data[3 * pixel + (pixel < (width * height) / 2 ? 0 : 2)] = 255;
  return encode({ width, height, channels: 3, data });
}

test('materials and textures are drawn the right way up, and outlast a tool', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  await openSign(editor, outputDir, flagImage());
  await expect(editor.page.getByLabel('Colour by').locator(':checked')).toHaveText('Materials');
  const pixels = await editor.picture();
  const [red, green, blue] = [isRed, isGreen, isBlue].map((matches) => centreOf(pixels, matches));
  expect(blue.y - red.y).toBeGreaterThan(0.1);
  expect(green.x - red.x).toBeGreaterThan(0.2);
  await editor.runTool('Clean');
  await expect(editor.layers).toHaveCount(2);
  expect(centreOf(await editor.picture(), isRed).y).toBeCloseTo(red.y, 3);
});

test('a damaged texture gives a warning, and the mesh is still drawn', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  await openSign(editor, outputDir, flagImage().subarray(0, 30));
  await expect(editor.page.locator('.notices')).toContainText('flag.png');
  expect(await editor.share(isGreen)).toBeGreaterThan(0.05);
});

test('a mesh is shaded by its normals where it has them', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  const shades = async () =>
    new Set((await editor.picture()).filter((pixel) => isMeshColor(...pixel)).map(([red]) => red)).size;
  const corners = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
  await openText(editor, `${outputDir}/flat.obj`, `${corners}f 1 2 3\n`);
  expect(await shades()).toBeLessThan(20);
  await editor.menu('deleteLayer');
  await expect(editor.layers).toHaveCount(0);
  await openText(editor, `${outputDir}/round.obj`, `${corners}vn 0 0 1\nvn 1 0 0\nvn 0 1 0\nf 1//1 2//2 3//3\n`);
  expect(await shades()).toBeGreaterThan(60);
});

test('the wireframe draws edges over a mesh, and is no edit', async ({ launch }) => {
  const editor = await launch();
  await expect(editor.button('Wireframe')).toBeDisabled();
  await editor.page.getByRole('button', { name: /Spur gear/ }).click();
  await expect(editor.layers).toHaveCount(1);
  const brightShare = () => editor.share((red) => red > 140);
  const plain = await brightShare();
  await editor.button('Wireframe').click();
  await expect(editor.button('Wireframe')).toHaveAttribute('aria-pressed', 'true');
  const wired = await brightShare();
  expect(wired / plain).toBeLessThan(0.95);
  expect(wired / plain).toBeGreaterThan(0.2);
  await expect(editor.button('Undo')).toHaveAttribute('title', /Sample: Spur gear/);
  await editor.menu('wireframe');
  await expect.poll(brightShare).toBe(plain);
});

test('the wipe has the source on the left and the result on the right, by mouse and by keyboard', async ({
  launch,
}) => {
  const editor = await launch();
  const { page } = editor;
  await page.getByRole('button', { name: /Spur gear/ }).click();
  await expect(editor.layers).toHaveCount(1);
  await expect(editor.button('Before / after')).toBeDisabled();
  const triangles = await editor.fact('Triangles').innerText();
  await editor.runTool('Voxelize', { Resolution: '48' });
  await editor.button('Before / after').click();
  await expect(page.locator('.wipe-label')).toHaveText([`Gear${triangles} triangles`, /^Gear voxels[\d,]+ voxels$/]);

  const slider = page.getByRole('slider', { name: 'Wipe' });
  const expectDividerAt = async (percent) => {
    await expect(slider).toHaveAttribute('aria-valuenow', String(percent));
    const pixels = await editor.picture();
    const places = (matches) => pixels.filter((pixel) => matches(...pixel)).map((pixel) => 100 * pixel[3]);
    expect(places(isMeshColor).reduce((most, x) => Math.max(most, x))).toBeCloseTo(percent, 0);
    expect(places(isVoxelColor).reduce((least, x) => Math.min(least, x))).toBeCloseTo(percent, 0);
  };
  await expectDividerAt(50);
  const view = await page.locator('canvas').boundingBox();
  await slider.hover();
  await page.mouse.down();
  await page.mouse.move(view.x + 0.3 * view.width, view.y + 50);
  await page.mouse.up();
  await expectDividerAt(30);
  await slider.press('ArrowRight');
  await slider.press('PageUp');
  await expectDividerAt(42);
  await slider.press('Escape');
  await expect(slider).toHaveCount(0);
  expect(await editor.share(isMeshColor)).toBe(0);
});

test('the legend counts the values of the colouring attribute', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  const points = [0, 0, 0, 0, 1, 3, 3].map((level, at) => `${at} ${at % 2} ${at % 3} ${level}`);
  const header = 'property float x\nproperty float y\nproperty float z\nproperty uchar level';
  await openText(
    editor,
    `${outputDir}/levels.ply`,
    `ply\nformat ascii 1.0\nelement vertex 7\n${header}\nend_header\n${points.join('\n')}\n`,
  );
  await editor.page.getByLabel('Colour by').selectOption('level');
  const bars = editor.page.getByRole('img', { name: 'Histogram of 7 values' }).locator('span');
  await expect(bars).toHaveCount(4);
  const heights = await bars.evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().height));
  expect(heights.map((height) => (4 * height) / heights[0])).toEqual([4, 1, 0, 2]);
});
