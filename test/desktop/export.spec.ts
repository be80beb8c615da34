import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { decode, encode } from 'fast-png';
import { test } from './editor.ts';

/** A GLB's description, and its first image. */
function readGlb(path) {
  const bytes = readFileSync(path);
  const jsonEnd = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.toString('utf8', 20, jsonEnd));
  const { byteOffset = 0, byteLength } = json.bufferViews[json.images[0].bufferView];
  return { json, image: decode(bytes.subarray(jsonEnd + 8 + byteOffset).subarray(0, byteLength)) };
}

test('a GLB export offers smaller textures and compression, and can be called off', async ({ launch }, {
  outputDir,
}) => {
  const editor = await launch();
  writeFileSync(
    `${outputDir}/wall.png`,
    encode({ width: 1024, height: 512, channels: 1, data: new Uint8Array(2 ** 19).fill(200) }),
  );
  writeFileSync(`${outputDir}/wall.mtl`, 'newmtl wall\nmap_Kd wall.png\n');
  writeFileSync(
    `${outputDir}/wall.obj`,
    'mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl wall\nf 1/1 2/2 3/3\n',
  );
  await editor.open(`${outputDir}/wall.obj`);
  const dialog = editor.page.getByRole('dialog');
  const startExport = async (name) => {
    await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/${name}` });
    await editor.menu('exportLayer');
    await expect(dialog).toContainText(name);
  };
  const finishExport = async (name) => {
    await dialog.getByRole('button', { name: 'Export' }).click();
    await expect(editor.jobs.filter({ hasText: name })).toHaveClass('done');
    return readGlb(`${outputDir}/${name}`);
  };

  await startExport('unwanted.glb');
  await editor.page.keyboard.press('Escape');
  await expect(dialog).toHaveCount(0);
  await startExport('plain.glb');
  const plain = await finishExport('plain.glb');
  expect([plain.image.width, plain.json.extensionsRequired]).toEqual([1024, undefined]);
  expect(existsSync(`${outputDir}/unwanted.glb`)).toBe(false);

  await startExport('small.glb');
  await dialog.getByLabel('Largest texture size').selectOption('256');
  await dialog.getByLabel('Compress geometry').check();
  const small = await finishExport('small.glb');
  expect([small.image.width, small.image.height]).toEqual([256, 128]);
  expect(small.json.extensionsRequired.join()).toContain('compression');
  await startExport('next.gltf');
  await expect(dialog.getByLabel('Compress geometry')).toBeChecked();
});

test('a PLY export of 16-bit colours writes bytes, or keeps them if asked', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  writeFileSync(`${outputDir}/deep.xyz`, 'x y z red green blue\n0 0 0 51200 25600 12800\n1 2 3 0 0 65535\n');
  await editor.open(`${outputDir}/deep.xyz`);
  const dialog = editor.page.getByRole('dialog');
  for (const type of ['uchar', 'ushort']) {
    await editor.answer('showSaveDialog', { canceled: false, filePath: `${outputDir}/${type}.ply` });
    await editor.menu('exportLayer');
    if (type === 'ushort') await dialog.getByLabel('Colours').selectOption('16');
    await dialog.getByRole('button', { name: 'Export' }).click();
    await expect(editor.jobs.filter({ hasText: `${type}.ply` })).toHaveClass('done');
    expect(readFileSync(`${outputDir}/${type}.ply`, 'latin1')).toContain(`property ${type} red`);
  }
});
