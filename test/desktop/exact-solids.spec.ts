import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { vectorsIn } from '../../compute/geometry/vector.ts';
import { box } from '../support/damage.ts';
import { test } from './editor.ts';

test("a mesh is cut exactly in the desktop's workers", async ({ launch }, testInfo) => {
  const { points, indices } = box([0, 0, 0], [40, 20, 10]);
  const lines = [
    ...vectorsIn(points).map((point) => `v ${point.join(' ')}`),
    ...vectorsIn(indices.map((index) => index + 1)).map((face) => `f ${face.join(' ')}`),
  ];
  writeFileSync(testInfo.outputPath('brick.obj'), lines.join('\n'));
  const editor = await launch(testInfo.outputPath('brick.obj'));
  await expect(editor.fact('Triangles')).toHaveText('12');
  await editor.runTool('Plane cut', { 'Give a mesh': true });
  await expect(editor.result('Removed volume')).toHaveText('4,000');
  await expect(editor.fact('Triangles')).toHaveText('20');
});
