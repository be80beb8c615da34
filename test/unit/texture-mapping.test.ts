import { expect, test } from 'vitest';
import { getBlob } from '../../compute/core/store.ts';
import { encodeImage } from '../../compute/formats/images/codecs.ts';
import { valuesOf } from '../support/contents.ts';
import { file, read, store } from '../support/workspace.ts';

test("an MTL's scale and offset go into the texture coordinates of its own faces alone", async () => {
  file('tile.png', encodeImage({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) }, false));
  file('floor.mtl', 'newmtl tiled\nmap_Kd -s 4 2 1 -o 0.5 0.25 0 tile.png\nnewmtl plain\nmap_Kd tile.png\n');
  const square = 'v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n';
  const faces = 'usemtl tiled\nf 1/1 2/2 3/3\nusemtl plain\nf 1/1 3/3 4/4\n';
  const { data, warnings } = await read(file('floor.obj', `mtllib floor.mtl\n${square}${faces}`));
  const uvs = await valuesOf(data, 'uv');
  const corners = [...(await getBlob(store, data.indices, Uint32Array))].flatMap((at) => uvs.slice(2 * at, 2 * at + 2));
  expect([corners, warnings]).toEqual([[0.5, 0.25, 4.5, 0.25, 4.5, 2.25, 0, 0, 1, 1, 0, 1], []]);
});
