import { existsSync, readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { withBrick } from './brick.ts';
import { test } from './editor.ts';

/** Holds back each tool's job in the main process, until the returned function is called. */
async function holdJobs({ app }) {
  await app.evaluate(({ ipcMain }) => {
    const run = ipcMain._invokeHandlers.get('runJob');
    const gate = new Promise((resolve) => Object.assign(globalThis, { releaseJobs: resolve }));
    ipcMain.removeHandler('runJob');
    ipcMain.handle('runJob', async (event, id, request) => {
      if (request.kind === 'tool') await gate;
      return run(event, id, request);
    });
  });
  return () => app.evaluate(() => globalThis.releaseJobs());
}

/** Answers the coming questions by their buttons' labels, and returns a reader of those that were asked. */
async function answerInTurn({ app }, ...labels) {
  await app.evaluate(({ dialog }, labels) => {
    globalThis.asked = [];
    dialog.showMessageBox = async (_window, { message, buttons }) => ({
      response: buttons.indexOf(labels[globalThis.asked.push(message) - 1]),
    });
  }, labels);
  return () => app.evaluate(() => globalThis.asked);
}

test('a double click deletes one layer, and later layers keep their steps through a save', async ({ launch }, {
  outputDir,
}) => {
  const editor = await withBrick(launch, outputDir);
  for (const [index, Move] of ['1, 0, 0', '10, 0, 0'].entries()) {
    await editor.runTool('Transform', { Move });
    await expect(editor.layers).toHaveCount(index + 2);
  }
  await editor.button('Delete brick moved').dblclick({ delay: 60 });
  await expect(editor.layers).toHaveText(['brick', 'brick moved 2']);
  await editor.writeTo('save', `${outputDir}/chain.mwproj`);
  await editor.menu('newProject');
  await editor.button('chain.mwproj').click();

  const steps = editor.page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
  await expect(steps).toHaveText(['1. Open brick.obj', '2. Transform (layer deleted)', '3. Transform']);
  await editor.button('Change step 2').click();
  await editor.fillTool('Transform', { Move: '5, 0, 0' });
  await editor.button('Update this step and 1 later layer').click();
  await expect(editor.fact('Min')).toHaveText('15, 0, 0');
  await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/steps.json` });
  await editor.menu('exportRecipe');
  await expect.poll(() => existsSync(`${outputDir}/steps.json`)).toBe(true);
  const recipe = JSON.parse(readFileSync(`${outputDir}/steps.json`, 'utf8'));
  expect(recipe.steps.map(({ parameters }) => parameters.move[0])).toEqual([5, 10]);
});

test('a tool goes on from its own result, and Try again goes back', async ({ launch }, { outputDir }) => {
  const editor = await withBrick(launch, outputDir);
  const form = await editor.fillTool('Decimate', { Ratio: '0.5', 'Back end': 'CPU' });
  const before = Number(await editor.fact('Triangles').innerText());
  await form.getByRole('button', { name: 'Decimate', exact: true }).dblclick();
  await expect(editor.fact('Triangles')).toHaveText(String(before / 2));
  await editor.runTool('Decimate');
  await expect(editor.fact('Triangles')).toHaveText(String(before / 4));
  await editor.fillTool('Decimate', { Ratio: '0.25' });
  await editor.button('Try again on brick decimated').click();
  await expect(editor.fact('Triangles')).toHaveText(String(before / 8));
  await expect(editor.layers).toHaveCount(4);
});

test('a running job is asked about, and its result does not end the chance to redo', async ({ launch }, {
  outputDir,
}) => {
  const editor = await withBrick(launch, outputDir);
  await editor.runTool('Transform', { Scale: '2' });
  await expect(editor.layers).toHaveCount(2);
  const release = await holdJobs(editor);
  await editor.runTool('Clean');
  await editor.menu('undo');
  await editor.writeTo('save', `${outputDir}/busy.mwproj`);
  await expect.poll(() => editor.title).toBe('busy – Meshwright');

  const asked = await answerInTurn(editor, 'Cancel', 'Cancel', 'Cancel', 'Wait', 'Cancel');
  const window = await editor.app.browserWindow(editor.page);
  const ways = [
    () => window.evaluate((own) => own.close()),
    () => editor.menu('newProject'),
    () => editor.open(`${outputDir}/busy.mwproj`),
    () => editor.app.evaluate(({ app }) => app.quit()),
  ];
  for (const [index, leave] of ways.entries()) {
    await leave();
    await expect.poll(asked).toEqual(Array(index + 1).fill('A job is still running.'));
  }
  await release();
  await expect.poll(async () => (await asked())[4]).toBe('Save the changes to busy?');
  await editor.menu('redo');
  await expect(editor.layers).toHaveText(['brick', 'brick moved', 'brick moved clean']);

  await editor.page.getByLabel('Name').fill('still being typed');
  await editor.writeTo('save', `${outputDir}/busy.mwproj`);
  await expect(editor.layers.getByText('still being typed')).toBeVisible();
  await expect.poll(() => editor.title).toBe('busy – Meshwright');
});
