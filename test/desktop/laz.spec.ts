import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { lasOf, partsOfLas } from '../support/las-file.ts';
import { test } from './editor.ts';

test('a cloud is exported as LAZ and as COPC, on the workers', async ({ launch }, { outputDir }) => {
  const editor = await launch();
  const fill = (row: Buffer, i: number) => {
    row.writeInt32LE(i % 200, 0);
    row.writeInt32LE(Math.floor(i / 200), 4);
  };
  // Long records make it large enough to share out, and leave few points to draw.
  writeFileSync(`${outputDir}/field.las`, lasOf({ format: 6, count: 70_000, spare: 220, fill }));
  await editor.open(`${outputDir}/field.las`);
  for (const [name, user] of [
    ['packed.laz', 'laszip encoded'],
    ['web.copc.laz', 'copc'],
  ]) {
    await editor.writeTo('exportLayer', `${outputDir}/${name}`);
    const { format, count, records } = partsOfLas(readFileSync(`${outputDir}/${name}`));
    expect([format, count]).toEqual([128 + 6, 70_000]);
    expect(records.map((record) => record.user)).toContain(user);
  }
});
