import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { dragon } from '../support/real-files.ts';
import { isMeshColor, isVoxelColor, test } from './editor.ts';

/** Long enough on any machine to be interrupted. */
const LONG_JOB = { Resolution: '4096', 'Memory budget': '256 MB' };

async function withKnot(launch) {
  const editor = await launch();
  await editor.page.getByRole('button', { name: /Rippled knot/ }).click();
  await expect(editor.layers).toHaveText(['Knot']);
  await editor.picture();
  return editor;
}

async function expectNextJobWorks(editor) {
  await editor.runTool('Voxelize', { Resolution: '32' });
  await expect(editor.layers).toHaveText(['Knot', 'Knot voxels']);
  expect(await editor.share(isVoxelColor)).toBeGreaterThan(0.1);
}

test('each bad file gives one line and leaves the project as it was', async ({ launch }, { outputDir }) => {
  const editor = await launch(dragon(4));
  await expect(editor.layers).toHaveCount(1);
  await editor.writeTo('save', `${outputDir}/good.mwproj`);
  const picture = await editor.share(isMeshColor);
  expect(picture).toBeGreaterThan(0.1);
  const blobs = editor.blobCount;
  const cases = [
    ['missing.stl', undefined, 'no such file or folder'],
    ['empty.obj', '', 'the file is empty'],
    ['cut.ply.gz', readFileSync(dragon(4)).subarray(0, 60_000), 'the gzip data is damaged or cut short'],
    ['letter.ply', '%PDF-1.7', 'this is a PDF document'],
    ['cut.mwproj', readFileSync(`${outputDir}/good.mwproj`).subarray(0, 9000), 'the project is damaged'],
  ];
  for (const [name, content, cause] of cases) {
    if (content !== undefined) writeFileSync(`${outputDir}/${name}`, content);
    await editor.open(`${outputDir}/${name}`);
    await expect(editor.error).toContainText(`${name}: ${cause}`);
    await editor.page.getByRole('button', { name: 'Dismiss' }).click();
  }
  expect([await editor.title, await editor.share(isMeshColor), editor.blobCount]).toEqual([
    'good – Meshwright',
    picture,
    blobs,
  ]);
});

for (const backend of ['GPU', 'CPU']) {
  test(`a ${backend} job shows progress, leaves the window usable and can be cancelled`, async ({ launch }) => {
    const editor = await withKnot(launch);
    const form = await editor.runTool('Voxelize', { ...LONG_JOB, 'Back end': backend });
    await expect(form.getByText(/^Voxelizing \d+%$/)).toBeVisible();
    await editor.page.getByLabel('Units').selectOption('cm');
    await expect(editor.page.getByRole('button', { name: 'Undo' })).toHaveAttribute('title', /Set the units/);
    await form.getByRole('button', { name: 'Cancel' }).click();
    await expect(editor.jobs.filter({ hasText: 'Voxelize Knot' })).toContainText('Cancelled');
    expect(editor.blobCount).toBe(2);
    await expectNextJobWorks(editor);
  });
}

for (const [victim, backend] of [
  ['Meshwright pool worker', 'CPU'],
  ['Meshwright store', 'GPU'],
  ['GPU', 'GPU'],
]) {
  test(`killing the ${victim} process fails one job, and the next one works`, async ({ launch }) => {
    const editor = await withKnot(launch);
    const form = await editor.runTool('Voxelize', { ...LONG_JOB, 'Back end': backend });
    await expect(form.getByText(/^Voxelizing/)).toBeVisible();
    await editor.app.evaluate(({ app }, victim) => {
      for (const { pid, name, type } of app.getAppMetrics())
        if (name === victim || type === victim) process.kill(pid, 'SIGKILL');
    }, victim);
    await expect(editor.error).toContainText(/Voxelize Knot: .*stopped/);
    await expect.poll(() => editor.share(isMeshColor)).toBeGreaterThan(0.1);
    await expectNextJobWorks(editor);
  });
}

test('the page has no Node, no network, and no file that the user did not choose', async ({ launch }, {
  outputDir,
}) => {
  const editor = await launch();
  const path = `${outputDir}/private.obj`;
  writeFileSync(path, 'v 0 0 0\n');
  const found = await editor.page.evaluate(
    async (path) => ({
      node: [typeof require, typeof process],
      fetch: await fetch('index.html').then(
        () => 'allowed',
        () => 'blocked',
      ),
      read: await window.meshwright.runJob(900, { kind: 'import', path }),
      write: await window.meshwright.runJob(901, { kind: 'save', path, project: { layers: [] } }),
      drop: await window.meshwright.acceptDrop([new File([''], path)]),
    }),
    path,
  );
  const refused = { status: 'failed', message: 'that file was not chosen by the user' };
  expect(found).toEqual({
    node: ['undefined', 'undefined'],
    fetch: 'blocked',
    read: refused,
    write: refused,
    drop: [],
  });
  expect(editor.pageErrors.splice(0).join()).toContain('Content Security Policy');
});
