import { expect, test } from 'vitest';
import { valuesOf } from '../support/contents.ts';
import { png } from '../support/textured.ts';
import { file, read } from '../support/workspace.ts';

const windows1252 = (text: string) => Buffer.from(text, 'latin1');

test('a Windows-1252 table keeps its columns and its groups of thousands', async () => {
  const table = 'Nr;H\xf6he;Rechtswert;Hochwert\r\n1;7,5;1\xa0200,25;3\x92400,5\r\n2;8,5;1\xa0201,25;3\x92401,5\r\n';
  const { data } = await read(file('legacy.csv', windows1252(table)));
  expect([...(await valuesOf(data, 'position'))]).toEqual([1200.25, 3400.5, 7.5, 1201.25, 3401.5, 8.5]);
});

test('a Windows-1252 model finds files with accents in their names', async () => {
  file(
    'legacy/Tür.png',
    png(1, 1, () => [9]),
  );
  file('legacy/Würfel.mtl', windows1252('newmtl grün\nmap_Kd Tür.png\n'));
  const obj = 'mtllib Würfel.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl grün\nf 1/1 2/1 3/1\n';
  const { data } = await read(file('legacy/m.obj', windows1252(obj)));
  expect(data.materials[0].textures.color.name).toBe('Tür.png');
});
