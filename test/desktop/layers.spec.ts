import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { isMeshColor, test } from './editor.ts';

const boxObj = (x, side) =>
  `${Array.from({ length: 8 }, (_, c) => `v ${x + side * (c & 1)} ${side * ((c >> 1) & 1)} ${2 * side * (c >> 2)}\n`).join('')}f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n`;

function written(name, text) {
  const path = test.info().outputPath(name);
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, text);
  return path;
}

test('layers form a tree, several are chosen at once, and a far file is framed', async ({ launch }) => {
  const editor = await launch(written('near.obj', boxObj(0, 1)));
  const { page } = editor;
  await expect(editor.fact('Size')).toHaveText('1 × 1 × 2');
  await editor.open(written('far.obj', boxObj(4_500_000, 1)));
  await expect(editor.layers).toHaveText(['near', 'far']);
  await expect.poll(() => editor.share(isMeshColor)).toBeGreaterThan(0.05);

  await editor.layers.first().click();
  await editor.runTool('Voxelize', { Resolution: '16' });
  await expect(editor.layers).toHaveText(['near', 'near voxels', 'far']);
  expect((await editor.layers.nth(1).boundingBox()).x).toBeGreaterThan((await editor.layers.nth(2).boundingBox()).x);
  await page.getByRole('button', { name: 'Next: Surface' }).click();
  await expect(page.getByRole('form', { name: 'Surface' })).toBeVisible();
  await editor.layers.first().click();
  await editor.runTool('Sample');
  await expect(editor.layers).toHaveCount(4);
  await expect(editor.button('Hide near voxels')).toBeVisible();
  await expect(editor.button('Show near')).toBeVisible();
  const shelves = page.getByRole('tablist', { name: 'Kind of tool' }).getByRole('tab');
  expect((await shelves.allTextContents()).indexOf('Survey')).toBeLessThan(
    (await shelves.allTextContents()).indexOf('Shape'),
  );

  await editor.layers.first().click();
  await editor.layers.last().click({ modifiers: ['ControlOrMeta'] });
  const merge = await editor.fillTool('Merge');
  await expect(merge.getByRole('checkbox', { name: 'far' })).toBeChecked();
  await editor.layers.nth(1).click();
  await page.keyboard.press('Shift+ArrowDown');
  await page.keyboard.press('Delete');
  await expect(editor.layers).toHaveText(['near', 'far']);
  await editor.menu('undo');
  await expect(editor.layers).toHaveCount(4);

  await editor.answer('showMessageBox', { response: 1 });
  await editor.menu('newProject');
  await editor.open(written('next.obj', boxObj(0, 1)));
  await expect(editor.layers).toHaveText(['next']);
  await expect((await editor.fillTool('Voxelize')).getByLabel('Resolution', { exact: true })).not.toHaveValue('16');
});

test('Align takes a click in each view of Side by Side', async ({ launch }) => {
  const editor = await launch(written('one.obj', boxObj(0, 1)), written('other.obj', boxObj(0, 1.2)));
  await expect(editor.layers).toHaveCount(2);
  const form = await editor.fillTool('Align');
  await editor.button('Side by side').click();
  await editor.menu('viewTop');
  for (const middle of [0.25, 0.75]) await editor.page.mouse.click(...(await editor.spot(middle, 0.5)));
  await expect(form.getByText('Click point 2 where it is now.')).toBeVisible();
  const heights = await Promise.all(
    ['From', 'To'].map(async (end) => Number((await form.getByLabel(end, { exact: true }).inputValue()).split(',')[1])),
  );
  expect(heights.sort()).toEqual([expect.closeTo(1, 1), expect.closeTo(1.2, 1)]);
});

test('a cloud is probed, drawn in one colour and cut to a typed slab', async ({ launch }) => {
  const rows = Array.from({ length: 101 * 101 }, (_, at) => `${at % 101},${Math.floor(at / 101)},0,${(at % 101) * 7}`);
  const editor = await launch(written('sheet.csv', `x,y,z,warmth\n${rows.join('\n')}\n`));
  const { page } = editor;
  await expect(editor.layers).toHaveText(['sheet']);
  await editor.menu('viewTop');
  await editor.button('Probe').click();
  await page.mouse.move(...(await editor.spot(0.4, 0.5)));
  const probed = (label) =>
    page.getByRole('region', { name: 'Probe' }).locator(`dt:text-is("${label}") + dd`).textContent();
  const [x, y] = (await probed('Position')).split(', ').map(Number);
  expect([x < 48, Math.abs(y - 50) < 2]).toEqual([true, true]);
  expect(await probed('Warmth')).toBe(String(7 * x));

  await page.getByLabel('One colour').check();
  await page.getByLabel('Colour of the points').fill('#ff0000');
  const isRed = (red, green, blue) => red > 100 && green + blue < 30;
  await expect.poll(() => editor.share(isRed)).toBeGreaterThan(0.1);
  const [left, , right] = await editor.extent(isRed);
  await editor.button('Section').click();
  for (const [label, value] of [
    ['X position', '70'],
    ['Section thickness', '20'],
  ]) {
    await page.getByLabel(label).fill(value);
    await page.keyboard.press('Enter');
  }
  const [from, , to] = await editor.extent(isRed);
  expect(Math.abs((from - left) / (right - left) - 0.6)).toBeLessThan(0.025);
  expect(Math.abs((to - left) / (right - left) - 0.8)).toBeLessThan(0.025);
});

test('a recipe runs on a folder, with a row for each file', async ({ launch }) => {
  const recipe = written(
    'my recipe.json',
    JSON.stringify({ steps: [{ tool: 'transform', parameters: { scale: 2 } }] }),
  );
  written('in put/a.obj', boxObj(0, 1));
  written('in put/deeper/b.obj', boxObj(0, 2));
  written('in put/broken.ply', 'ply\nformat nonsense\n');
  const [folder, results] = ['in put', 'out put'].map((name) => test.info().outputPath(name));
  const editor = await launch();
  await editor.menu('runRecipe');
  const dialog = editor.page.getByRole('dialog');
  for (const [label, path] of [
    ['Recipe', recipe],
    ['Folder', folder],
    ['Results go to', results],
  ]) {
    await editor.answer('showOpenDialog', { canceled: false, filePaths: [path] });
    await dialog.getByLabel(label, { exact: true }).click();
    await expect(dialog.getByLabel(label, { exact: true })).toHaveAttribute('title', path);
  }
  await dialog.getByLabel('Write as').fill('stl');
  await editor.button('Run').click();
  await expect(dialog.getByRole('table', { name: '2 done, 0 skipped, 1 failed' }).getByRole('row')).toHaveText([
    /^File/,
    /^broken.plyfailed.*end_header/,
    /^a.objdonea.stl/,
    /^deeper.b.objdonedeeper.b.stl/,
  ]);
  expect(existsSync(join(results, 'deeper', 'b.stl'))).toBe(true);
  await editor.button('Run').click();
  await expect(dialog.getByRole('table', { name: '0 done, 2 skipped, 1 failed' })).toBeVisible();
});

test('a notice covers nothing and goes by itself', async ({ launch }) => {
  const editor = await launch();
  const { page } = editor;
  await page.clock.install();
  await editor.open(written('broken.ply', 'ply\nformat nonsense\n'));
  const [notice, panels] = [await editor.error.boundingBox(), await page.getByRole('main').boundingBox()];
  expect(notice.y).toBeGreaterThanOrEqual(panels.y + panels.height);
  await page.clock.fastForward(60_000);
  await expect(editor.error).toHaveCount(0);
  await expect(editor.jobs).toContainText(['broken.ply']);
});

test('every control of every tool has a name, is reached by the keyboard and is not clipped', async ({ launch }) => {
  const editor = await launch();
  const { page } = editor;
  await (await editor.app.browserWindow(page)).evaluate((own) => own.setContentSize(1280, 720));
  const faults = new Set();
  const check = async (where) => {
    const found = await page.evaluate(() => {
      const controls = [...document.querySelectorAll('button, input, select, summary, canvas, [role=slider]')];
      const nameOf = (one) =>
        one.ariaLabel || one.labels?.[0]?.textContent || (one.matches('button, summary') && one.textContent) || '';
      const shown = (all) => [...all].filter((one) => one.checkVisibility() && !one.disabled);
      const clipped = shown(
        document.querySelectorAll('.tools :is(button, label, dd, dt, p), .panel :is(label, dd)'),
      ).filter((one) => !one.title && one.clientWidth > 0 && one.scrollWidth > one.clientWidth + 1);
      return [
        ...shown(controls)
          .filter((one) => !nameOf(one).trim() && !one.closest('[aria-label][tabindex]'))
          .map((one) => `no name: ${one.outerHTML}`),
        ...shown(controls)
          .filter((one) => one.tabIndex < 0 && !one.closest('[tabindex="0"]'))
          .map((one) => `no keyboard: ${one.outerHTML}`),
        ...clipped.map((one) => `clipped: ${one.textContent}`),
      ];
    });
    for (const fault of found) faults.add(`${where}: ${fault.slice(0, 160)}`);
  };
  await check('start');
  for (const [sample, layers] of [
    ['Drone survey', 2],
    ['Measure in a CT scan', 1],
    ['Spur gear', 1],
  ]) {
    await page.getByRole('button', { name: sample }).click();
    await expect(editor.layers).toHaveCount(layers);
    await editor.menu('sections');
    const tabs = page.getByRole('tablist', { name: 'Kind of tool' }).locator('button:not(.unsuited)');
    for (const tab of await tabs.all()) {
      await tab.dispatchEvent('click');
      for (const choice of await page.locator('.tool-picker label:not(.unsuited)').all()) {
        await choice.getByRole('radio').dispatchEvent('click');
        await check(await choice.textContent());
      }
    }
    await editor.answer('showMessageBox', { response: 1 });
    await editor.menu('newProject');
  }
  expect([...faults]).toEqual([]);
});
