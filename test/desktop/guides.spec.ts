import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './editor.ts';

/** Does a job by the guide's buttons alone, as someone who has not seen the manual would. */
async function follow(launch, sample, titles) {
  const editor = await launch();
  const { page } = editor;
  const [width, height] = (process.env.MESHWRIGHT_TEST_WINDOW ?? '1280x720').split('x').map(Number);
  await (await editor.app.browserWindow(page)).evaluate((own, size) => own.setContentSize(...size), [width, height]);
  const look = async (name) => {
    if (!process.env.MESHWRIGHT_TEST_WINDOW) return;
    await editor.picture();
    await page.screenshot({ path: test.info().outputPath(`${name}.png`) });
  };
  await page.getByRole('button', { name: sample }).click();
  const guide = page.getByRole('region', { name: 'Guide' });
  for (const [index, title] of titles.entries()) {
    await guide.getByRole('button', { name: `Go to ${title}` }).click();
    const button = page.getByRole('form', { name: title }).getByRole('button', { name: title, exact: true });
    await expect(button).toBeInViewport({ ratio: 1 });
    await look(`${index}-before`);
    await button.click();
    await expect(guide.getByLabel('Done:')).toHaveCount(index + 1, { timeout: 100_000 });
    await look(`${index}-done`);
  }
  const figure = async (label) => Number.parseFloat((await editor.result(label).textContent()).replace(',', ''));
  const deliver = async (name) => {
    const filePath = test.info().outputPath(name);
    await editor.answer('showSaveDialog', { canceled: false, filePath });
    await guide.getByRole('button', { name: /^Export/ }).click();
    if (name.endsWith('.stl')) await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click();
    await expect(editor.doneJobs.filter({ hasText: name })).toHaveCount(1);
    await expect(editor.error).toHaveCount(0);
    return readFileSync(filePath);
  };
  return { editor, figure, deliver };
}

test('the survey sample leads to the volume of its cone', async ({ launch }) => {
  const { figure, deliver } = await follow(launch, 'Survey a stockpile', [
    'Denoise',
    'Ground',
    'Raster',
    'Contours',
    'Volume',
  ]);
  expect((await figure('Net')) / ((Math.PI * 14 ** 2 * 6) / 3)).toBeCloseTo(1, 2);
  expect(String(await deliver('pile.html'))).toContain('m³');
});

test('the scan sample leads to a closed print', async ({ launch }) => {
  const { editor, deliver } = await follow(launch, 'Scan and print', [
    'Register',
    'Merge',
    'Reconstruct',
    'Decimate',
    'Health',
  ]);
  await expect(editor.result('Closed')).toHaveText('yes');
  expect((await deliver('duck.stl')).readUInt32LE(80) / 20_000).toBeCloseTo(1, 2);
});

test('the CT sample leads to its stenosis', async ({ launch }) => {
  const { figure, deliver } = await follow(launch, 'Measure in a CT scan', [
    'Grow from a seed',
    'Surface',
    'Centre line',
  ]);
  // The artery's radius falls to 2.4 mm, between 4.6 and 4.2.
  expect(Math.abs((await figure('Stenosis')) - 100 * (1 - 2.4 / 4.4))).toBeLessThan(5);
  expect(String(await deliver('artery.html'))).toContain('Stenosis');
});

test('the statue sample leads to cameras that see it', async ({ launch }) => {
  const { figure, deliver } = await follow(launch, 'Plan a shoot', ['Isoptic surface', 'Camera path', 'Coverage']);
  expect(await figure('Covered')).toBeGreaterThanOrEqual(98);
  expect(
    String(await deliver('cameras.csv'))
      .trim()
      .split('\n').length,
  ).toBeGreaterThan(13);
});
