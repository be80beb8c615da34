import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { encode } from 'fast-png';
import { test } from './editor.ts';

const OFFSET = [500_000, 4_500_000, 100];
const [WIDTH, HEIGHT, FOCAL, CX, CY, K1] = [400, 300, 300, 230, 130, -0.2];
/** Near a corner of the first photo, where the lens moves it by 17 pixels. */
const TARGET = [-5.5, -3.5];

const isGreen = (red, green, blue) => green > 60 && green > 3 * Math.max(red, blue);
const isRed = (red, green, blue) => isGreen(green, red, blue);
const isCameraLine = (red, green, blue) => red > 230 && Math.abs(green - 120) < 20 && Math.abs(blue - 150) < 20;

/** Grey ground with a green disc, and a roof that hides the disc from the second camera. */
function writeCloud(path: string) {
  const rows = [];
  const add = (x, y, z, color) => rows.push(`${x + OFFSET[0]} ${y + OFFSET[1]} ${z + OFFSET[2]} ${color}`);
  for (let x = -8; x <= 8; x += 0.125) {
    for (let y = -6; y <= 6; y += 0.125) {
      // The disc is raised, or the ground's overlapping points would cover one side of it.
      if (Math.hypot(x - TARGET[0], y - TARGET[1]) < 0.55) add(x, y, 0, '0 255 0');
      else add(x, y, -0.5, '120 120 120');
      if (Math.abs(x + 5.5) < 1 && Math.abs(y + 1.75) < 1) add(x, y, 5, '90 90 160');
    }
  }
  const properties = [...'xyz'].map((axis) => `double ${axis}`).concat(['uchar red', 'uchar green', 'uchar blue']);
  const header = `ply\nformat ascii 1.0\nelement vertex ${rows.length}\n${properties.map((one) => `property ${one}\n`).join('')}`;
  writeFileSync(path, `${header}end_header\n${rows.join('\n')}\n`);
}

/** A Pix4D project of two cameras that look down from 10 m. The first one's photo shows the disc in red. */
function writeProject(folder: string) {
  mkdirSync(folder);
  const entry = (name, x) =>
    `${name} ${WIDTH} ${HEIGHT}\n${FOCAL} 0 ${CX}\n0 ${FOCAL} ${CY}\n0 0 1\n${K1} 0 0\n0 0\n${x} 0 10\n1 0 0\n0 -1 0\n0 0 -1\n`;
  writeFileSync(`${folder}/site_calibrated_camera_parameters.txt`, entry('a.png', 0) + entry('b.png', -5.5));
  writeFileSync(`${folder}/site_offset.xyz`, OFFSET.join(' '));
  const [x, y] = [TARGET[0] / 10, -TARGET[1] / 10];
  const bend = FOCAL * (1 + K1 * (x * x + y * y));
  const data = new Uint8Array(3 * WIDTH * HEIGHT).fill(200);
  writeFileSync(`${folder}/b.png`, encode({ width: WIDTH, height: HEIGHT, data, channels: 3 }));
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    const [u, v] = [(at % WIDTH) + 0.5, Math.floor(at / WIDTH) + 0.5];
    if (Math.hypot(u - CX - bend * x, v - CY - bend * y) < 10) data.set([255, 0, 0], 3 * at);
  }
  writeFileSync(`${folder}/a.png`, encode({ width: WIDTH, height: HEIGHT, data, channels: 3 }));
}

/** Where the pixels that pass a test lie on the page, on average. */
async function placeOf(editor, matches) {
  const found = (await editor.picture()).filter((pixel) => matches(...pixel));
  expect(found.length).toBeGreaterThan(20);
  const [across, down] = [3, 4].map((at) => found.reduce((sum, pixel) => sum + pixel[at], 0) / found.length);
  const { x, y, width, height } = await editor.page.locator('.canvas-host canvas').boundingBox();
  return [x + across * width, y + down * height];
}

test('a photo lines up with the cloud through its camera, and a point lists its photos', async ({ launch }, info) => {
  const [cloud, project] = [info.outputPath('ground.ply'), info.outputPath('site')];
  writeCloud(cloud);
  writeProject(project);
  const editor = await launch(cloud);
  const { page } = editor;
  await expect(editor.layers).toHaveCount(1);
  await editor.open(project);
  await editor.button('Place by the cloud').click();
  await expect(editor.layers).toHaveText(['ground', 'Cameras', 'Cameras placed']);

  const bar = page.getByRole('region', { name: 'Photo', exact: true });
  await page.getByLabel('Camera list').selectOption({ label: 'a.png' });
  expect((await page.getByLabel('Camera list').boundingBox()).height).toBeGreaterThan(30);
  const disc = await placeOf(editor, isGreen);
  await editor.answer('showOpenDialog', { canceled: false, filePaths: [project] });
  await editor.button('Choose the photo folder…').click();
  await bar.getByLabel('Photo opacity').fill('1');
  await expect(bar).toHaveAttribute('aria-busy', 'false');
  const inPhoto = await placeOf(editor, isRed);
  expect(Math.hypot(inPhoto[0] - disc[0], inPhoto[1] - disc[1])).toBeLessThan(2);

  await page.mouse.click(disc[0], disc[1]);
  const list = page.getByRole('region', { name: 'Photos of the point' });
  await expect(list.getByRole('listitem')).toHaveText(['a.png']);
  await expect(list).toContainText('Hidden behind other points in 1 photo');
  await page.keyboard.press('ArrowRight');
  await expect(bar).toContainText('b.png');
  await page.keyboard.press('Escape');
  await expect(bar).toBeHidden();

  // The first camera is the one to the right.
  const lines = (await editor.picture()).filter((pixel) => isCameraLine(pixel[0], pixel[1], pixel[2]));
  const between = lines.reduce((sum, pixel) => sum + pixel[3], 0) / lines.length;
  const pyramid = await placeOf(editor, (red, green, blue, x) => isCameraLine(red, green, blue) && x > between);
  await page.mouse.click(pyramid[0], pyramid[1]);
  await expect(bar).toContainText('a.png');
  await expect(list.getByRole('button', { name: 'a.png' })).toHaveAttribute('aria-pressed', 'true');
});

test('a project keeps the photo folder of its cameras, and moves with it', async ({ launch }, info) => {
  const [before, after] = [info.outputPath('before'), info.outputPath('after')];
  mkdirSync(before);
  writeProject(`${before}/site`);
  const editor = await launch(`${before}/site`);
  await editor.answer('showOpenDialog', { canceled: false, filePaths: [`${before}/site`] });
  await editor.page.getByLabel('Photo folder').click();
  await expect(editor.page.getByLabel('Photo folder')).toHaveText('site');
  await editor.menu('undo');
  await expect(editor.page.getByLabel('Photo folder')).toHaveText('Choose…');
  await editor.menu('redo');
  await editor.writeTo('saveAs', `${before}/site.mwproj`);
  await editor.quit();

  renameSync(before, after);
  const again = await launch(`${after}/site.mwproj`);
  await expect(again.page.getByLabel('Photo folder')).toHaveAttribute('title', `${after}/site`);
  await again.page.getByLabel('Camera list').selectOption({ label: 'a.png' });
  await again.page.getByLabel('Photo opacity').fill('1');
  // The disc is a quarter of a per cent of the photo, which fills part of the view.
  await expect.poll(() => again.share(isRed)).toBeGreaterThan(0.0005);
});
