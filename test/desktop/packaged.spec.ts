// The app as it ships. Where there is dpkg-deb, it has been through the deb.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FuseV1Options, FuseVersion, flipFuses, getCurrentFuseWire } from '@electron/fuses';
import { expect } from '@playwright/test';
import { layOutApp } from '../../scripts/packaging/builder.mjs';
import { wrapAsDeb } from '../../scripts/packaging/deb.mjs';
import { isOnPath } from '../../scripts/setup/shell.mjs';
import { test as base } from './editor.ts';

const PROGRAMS = {
  linux: 'meshwright-editor',
  win32: 'Meshwright.exe',
  darwin: 'Meshwright.app/Contents/MacOS/Meshwright',
};

const STEP_CUBE = join(
  import.meta.dirname,
  '../../node_modules/occt-import-js/test/testfiles/cube-10x10mm/Cube 10x10.stp',
);

/** 10 by 6 by 4. */
const BOX = [
  ...Array.from({ length: 8 }, (_, corner) => `v ${10 * (corner & 1)} ${3 * (corner & 2)} ${corner & 4}`),
  ...'1 3 4 2,5 6 8 7,1 2 6 5,3 7 8 4,1 5 7 3,2 4 8 6'.split(',').map((face) => `f ${face}`),
].join('\n');

function throughDeb(app: string, folder: string) {
  execFileSync('dpkg-deb', ['--extract', wrapAsDeb(app, folder, 'none'), join(folder, 'root')]);
  const entry = readFileSync(join(folder, 'root/usr/share/applications/meshwright-editor.desktop'), 'utf8');
  return join(folder, 'root', /^Exec=(\S+)/m.exec(entry)[1]);
}

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  packagedProgram: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'meshwright-packaged-'));
    try {
      const app = await layOutApp(process.env.MESHWRIGHT_TEST_ELECTRON, folder);
      const hasDpkg = process.platform === 'linux' && isOnPath('dpkg-deb');
      const program = hasDpkg ? throughDeb(app, folder) : join(app, PROGRAMS[process.platform]);
      const wire = await getCurrentFuseWire(program);
      const { RunAsNode, EnableNodeOptionsEnvironmentVariable, EnableNodeCliInspectArguments } = FuseV1Options;
      for (const fuse of [RunAsNode, EnableNodeOptionsEnvironmentVariable, EnableNodeCliInspectArguments])
        expect(String.fromCharCode(wire[fuse]), FuseV1Options[fuse]).toBe('0');
      // Playwright drives the app through its inspector.
      await flipFuses(program, {
        version: FuseVersion.V1,
        resetAdHocDarwinSignature: true,
        [EnableNodeCliInspectArguments]: true,
      });
      await use(program);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
});

test('the packaged app opens, runs GPU and CPU tools and exports, with no network request', async ({ launch }, {
  outputDir,
}) => {
  test.slow();
  mkdirSync(outputDir, { recursive: true });
  const [box, netLog] = [join(outputDir, 'a box.obj'), join(outputDir, 'net-log.json')];
  writeFileSync(box, BOX);
  const editor = await launch(`--log-net-log=${netLog}`, pathToFileURL(box).href);
  await expect(editor.fact('Triangles')).toHaveText('12');
  const { isPackaged, resources } = await editor.app.evaluate(({ app }) => ({
    isPackaged: app.isPackaged,
    resources: process.resourcesPath,
  }));
  expect(isPackaged).toBe(true);
  expect(readFileSync(join(resources, 'THIRD-PARTY-LICENCES.txt'), 'utf8')).toMatch(/^react \d.*^three \d/ms);

  await editor.runTool('Voxelize', { Resolution: '20', Solid: true, 'Back end': 'GPU' });
  await expect(editor.fact('Back end')).toHaveText('GPU');
  await expect(editor.fact('Voxels')).toHaveText('1,920');
  await editor.layers.first().click();
  await editor.runTool('Sample', { Points: '500' });
  await expect(editor.fact('Back end')).toHaveText('CPU');
  await editor.writeTo('exportLayer', join(outputDir, 'points.xyz'));
  const rows = readFileSync(join(outputDir, 'points.xyz'), 'utf8').match(/^[-\d].*/gm);
  const fromFace = (row) => Math.min(...[10, 6, 4].flatMap((side, axis) => [row[axis], side - row[axis]]));
  expect(rows.filter((row) => Math.abs(fromFace(row.split(' ').map(Number))) < 1e-4)).toHaveLength(500);

  // OpenCascade lies outside the bundle.
  await editor.open(STEP_CUBE);
  await expect(editor.layers).toHaveCount(4);
  await expect(editor.fact('Triangles')).toHaveText('12');

  await editor.writeTo('save', join(outputDir, 'box'));
  await editor.page.screenshot({ path: join(outputDir, 'window.png') });
  await editor.quit();
  const { constants, events } = JSON.parse(readFileSync(netLog, 'utf8'));
  const network = Object.entries(constants.logEventTypes)
    .filter(([name]) => /^(URL_REQUEST_START_JOB|HOST_RESOLVER_MANAGER_REQUEST|(TCP|UDP)_CONNECT)$/.test(name))
    .map(([, type]) => type);
  expect(network).toHaveLength(4);
  expect(events.filter(({ type }) => network.includes(type))).toEqual([]);
});
