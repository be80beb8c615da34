import { expect, test } from 'vitest';
import { encodeImage } from '../../compute/formats/images/codecs.ts';
import { texturesOf } from '../../compute/geometry/material.ts';
import { openModel } from '../../compute/hosts/node/open-model.ts';
import { file, folder, newJob } from '../support/workspace.ts';

const PNG = encodeImage({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) }, false);
for (const name of ['private/photo.png', 'download/textures/wood.png']) file(name, PNG);
const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n';
const MODELS = {
  obj: (name) => {
    file('download/model/m.mtl', `newmtl m\nmap_Kd ${name}\n`);
    return file('download/model/m.obj', `mtllib m.mtl\n${OBJ}`);
  },
  'obj with its materials a folder up': (name) => {
    file('download/up.mtl', `newmtl m\nmap_Kd ${name.replace('../', '')}\n`);
    return file('download/model/up.obj', `mtllib ../up.mtl\n${OBJ}`);
  },
  ply: (name) =>
    file(
      'download/model/m.ply',
      `ply\nformat ascii 1.0\ncomment TextureFile ${name}\nelement vertex 3\n${[...'xyzst'].map((axis) => `property float ${axis}\n`).join('')}element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n`,
    ),
};

async function texturesFrom(path, options) {
  const job = newJob();
  const { data } = await openModel(job, path, undefined, options);
  return [texturesOf(data.materials).map(({ name }) => name), job.warnings];
}

test.each(Object.keys(MODELS))('%s takes a texture from far outside only if its folder is given', async (kind) => {
  expect(await texturesFrom(MODELS[kind]('../textures/wood.png'))).toEqual([['wood.png'], []]);
  for (const name of ['../../private/photo.png', '../textures/../../private/photo.png']) {
    const path = MODELS[kind](name);
    expect(await texturesFrom(path)).toEqual([[], [expect.stringMatching(/"photo.png": it lies far outside/)]]);
    expect(await texturesFrom(path, { textureFolder: `${folder}/private` })).toEqual([['photo.png'], []]);
  }
});
