import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { brickFile } from './brick.ts';
import { isMeshColor, test } from './editor.ts';

function autosaved(editor) {
  try {
    return readFileSync(
      `${editor.scratch}/${readdirSync(editor.scratch).find((name) => name.startsWith('recovery'))}/manifest.json`,
      'utf8',
    );
  } catch {
    return '';
  }
}

test('unsaved work is there after the app is killed, and not after it is discarded', async ({ launch }, {
  outputDir,
}) => {
  const editor = await launch(brickFile(outputDir));
  await editor.runTool('Transform', { Scale: '2' });
  await expect.poll(() => autosaved(editor)).toContain('brick moved');
  const closed = editor.app.waitForEvent('close');
  process.kill(await editor.app.evaluate(() => process.pid), 'SIGKILL');
  await closed;

  const again = await launch();
  await expect(again.layers).toHaveText(['brick', 'brick moved']);
  await expect(again.fact('Max')).toHaveText('60, 30, 15');
  expect(await again.share(isMeshColor)).toBeGreaterThan(0.1);
  expect(await again.title).toBe('• Untitled – Meshwright');
  await again.answer('showMessageBox', { response: 1 });
  await again.quit();
  expect(readdirSync(again.scratch)).toEqual([]);
});

test('a linked cloud that has moved is asked for and found', async ({ launch }, { outputDir }) => {
  process.env.MESHWRIGHT_LINK_MB = '0';
  const editor = await launch().finally(() => delete process.env.MESHWRIGHT_LINK_MB);
  writeFileSync(`${outputDir}/site.obj`, 'v 0 0 0\nv 1 0 0\nv 0 1 2\n');
  await editor.open(`${outputDir}/site.obj`);
  await expect(editor.layers).toHaveText(['site']);
  await editor.writeTo('save', `${outputDir}/site.mwproj`);
  await editor.menu('newProject');
  renameSync(`${outputDir}/site.obj`, `${outputDir}/renamed.obj`);
  await editor.answer('showMessageBox', { response: 0 });
  await editor.answer('showOpenDialog', { canceled: false, filePaths: [`${outputDir}/renamed.obj`] });
  await editor.button('site.mwproj').click();
  await expect(editor.fact('File')).toContainText('renamed.obj');
  await expect(editor.fact('Points')).toHaveText('3');
  await expect.poll(() => editor.title).toBe('• site – Meshwright');
});
