import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { writeModel } from '../../compute/formats/write-model.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { edit, frameOf, gridOf } from '../support/solids.ts';
import { niftiFile, volumeOf } from '../support/volume-files.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

const stackOf = (depth) => gridOf(frameOf([3, 2, depth]), () => true);
const namesIn = (name) => readdirSync(join(folder, name)).sort();

test.each([
  ['part_0000.png', 20, 10],
  ['part_0001.png', 20, 10],
  ['part.png', 20, 10],
  ['part-01.png', 120, 10],
  ['part-01.png', 20, 120],
  ['0000.png', 20, 1],
])('%s of %i slices, written over with %i, leaves just the new stack', async (name, before, after) => {
  const [over, fresh] = ['over', 'fresh'].map((start) => `${start}-${name}-${before}`);
  for (const other of ['part_2024.png', 'part_0015.txt', 'other_0015.png', 'part_b_0015.png', 'part_15.png'])
    for (const inside of [over, fresh]) file(`${inside}/${other}`, 'mine');
  await write(await stackOf(before), `${over}/${name}`);
  for (const inside of [over, fresh]) await write(await stackOf(after), `${inside}/${name}`);
  expect(namesIn(over)).toEqual(namesIn(fresh));
});

test('old slices stay if the new stack fails, or may not replace them', async () => {
  const { path } = await write(await stackOf(20), 'kept/part_0001.png');
  const shorter = await stackOf(1);
  const failing = withAtomicOutputs({ overwrite: true }, async (outputs) => {
    await writeModel(newJob(), shorter, outputs, path);
    throw new Error('the disk is full');
  });
  await expect(failing).rejects.toThrow('the disk is full');
  expect(namesIn('kept').length).toBe(20);
  rmSync(path);
  await expect(
    withAtomicOutputs({ overwrite: false }, (outputs) => writeModel(newJob(), shorter, outputs, path)),
  ).rejects.toThrow('already exists');
  expect(namesIn('kept').length).toBe(19);
});

test("a scan's slices have its grey values", async () => {
  const affine = [-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0];
  const values = volumeOf(Int16Array, [4, 1, 1], (i) => 1000 * (i - 1));
  const { path } = await write((await read(niftiFile('ct.nii', [4, 1, 1], values, affine))).data, 'ct/ct_0000.png');
  expect([...decode(readFileSync(path)).data]).toEqual([0, 21845, 43690, 65535]);
});

test("a turned grid is sliced along the world's z", async () => {
  const { data } = await edit('transform', [await stackOf(7)], { rotate: [90, 0, 0] });
  const { width, height } = decode(readFileSync((await write(data, 'turned/s_0000.png')).path));
  expect([width, height, namesIn('turned').length]).toEqual([3, 7, 2]);
});
