// What Windows and macOS need of the app.
import { expect } from '@playwright/test';
import { withBrick } from './brick.ts';
import { test } from './editor.ts';

test('a quit that is cancelled keeps the compute window, a job keeps the machine awake, and dialogs start where the last did', async ({
  launch,
}, { outputDir }) => {
  const editor = await withBrick(launch, outputDir);
  await editor.app.evaluate(({ dialog, powerSaveBlocker }) => {
    const heard = [];
    globalThis.heard = heard;
    powerSaveBlocker.start = (type) => heard.push(type);
    powerSaveBlocker.stop = () => heard.push('stop');
    dialog.showOpenDialog = async (_, { defaultPath }) => heard.push(defaultPath) && { filePaths: [] };
    dialog.showMessageBox = async (_, { cancelId }) => heard.push('asked') && { response: cancelId };
  });
  const heard = () => editor.app.evaluate(() => globalThis.heard);
  const windows = () => editor.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map(({ id }) => id));

  await editor.runTool('Voxelize', { Resolution: '8', 'Back end': 'GPU' });
  await expect(editor.fact('Back end')).toHaveText('GPU');
  await expect.poll(async () => (await heard()).slice(-2)).toEqual(['prevent-app-suspension', 'stop']);

  const before = await windows();
  await editor.app.evaluate(({ app }) => app.quit());
  await expect.poll(heard).toContain('asked');
  expect([before.length, await windows()]).toEqual([2, before]);

  await editor.menu('open');
  await expect.poll(heard).toContain(outputDir);
});
