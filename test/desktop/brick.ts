import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { cube } from '../support/shapes.ts';

/** Writes a closed box of 40 x 20 x 10 with a corner at the origin, and 8 x 8 squares on each side. */
export function brickFile(folder: string) {
  const { points, indices } = cube(8, ([x, y, z]) => [40 * x, 20 * y, 10 * z]);
  const rows = (word, numbers) =>
    [...numbers].map((number, at) => (at % 3 ? ` ${number}` : `\n${word} ${number}`)).join('');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    `${folder}/brick.obj`,
    rows('v', points) +
      rows(
        'f',
        indices.map((index) => index + 1),
      ),
  );
  return `${folder}/brick.obj`;
}

/** The brick, square on from the front. */
export async function withBrick(launch, folder: string) {
  const editor = await launch(brickFile(folder));
  await expect(editor.layers).toHaveText(['brick']);
  for (const command of ['orthographic', 'viewFront', 'fitAll']) await editor.menu(command);
  return editor;
}
