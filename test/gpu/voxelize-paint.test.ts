import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { bytesOf } from '../../compute/core/scalars.ts';
import { renderPreview } from '../../compute/display/preview/render-preview.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { gridToWorld } from '../../compute/geometry/grid-frame.ts';
import { unpackValues } from '../../compute/geometry/voxel-dense.ts';
import { attributeNamed } from '../../compute/geometry/voxel-slab.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { voxelize } from '../../compute/tools/voxelize/declaration.ts';
import { BACKENDS } from '../support/backends.ts';
import { countDifferences, voxelsOf } from '../support/contents.ts';
import { box, flipped, inBox, joined } from '../support/damage.ts';
import { maskWhere } from '../support/reference-voxels.ts';
import { cube } from '../support/shapes.ts';
import { QUARTERS, SQUARE_LINES } from '../support/textured.ts';
import { file, newJob, read, store } from '../support/workspace.ts';

async function run(source, parameters, gpu?, options = {}) {
  const job = newJob(options);
  const mesh = source.kind ? source : await buildMesh(job, source);
  const { data: grid } = await runTool(job, voxelize, { mesh }, parameters, gpu);
  const dense = (name) => unpackValues(store, grid, attributeNamed(grid, name));
  return { grid, dense, warnings: job.warnings };
}

/** An OBJ file of meshes that each have a material: red, then blue. */
function redAndBlue(name, ...meshes) {
  file(`${name}.mtl`, 'newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n');
  const lines = meshes.flatMap(({ points, indices }, index) => [
    `usemtl ${['red', 'blue'][index]}`,
    ...[...indices].map(
      (vertex, corner) =>
        `v ${points.subarray(3 * vertex, 3 * vertex + 3).join(' ')}${corner % 3 === 2 ? '\nf -3 -2 -1' : ''}`,
    ),
  ]);
  return read(file(`${name}.obj`, [`mtllib ${name}.mtl`, ...lines].join('\n')));
}

describe.each(BACKENDS)('labels and colours on $name', ({ gpu }) => {
  const [large, cavity, small] = [
    [
      [0, 0, 0],
      [40, 36, 34],
    ],
    [
      [5, 5, 5],
      [10, 10, 10],
    ],
    [
      [30, 20, 20],
      [50, 30, 30],
    ],
  ];
  const parts = joined(box(...small), flipped(box(...cavity)), box(...large));

  test('parts are numbered by size, the smaller has an overlap, and a cavity is no part', async () => {
    const { grid, dense } = await run(parts, { voxelSize: [1], solid: true, material: 'parts' }, gpu);
    const [inSmall, inLarge] = [
      maskWhere(grid, inBox(...small)),
      maskWhere(grid, (at) => inBox(...large)(at) && !inBox(...cavity)(at)),
    ];
    expect(
      countDifferences(
        await dense('material'),
        inLarge.map((isSet, at) => (inSmall[at] ? 2 : isSet)),
      ),
    ).toBe(0);
    expect(grid.materials.map(({ name }) => name)).toEqual(['Part 1', 'Part 2']);
  });

  test.each([{}, { solid: true, withSurface: true }])(
    'each voxel of a surface has its part (%j)',
    async (parameters) => {
      const apart = joined(box([0, 0, 0], [9.3, 9.3, 9.3]), box([12.7, 0, 0], [40, 40, 40]));
      const { grid, dense } = await run(apart, { voxelSize: [1], material: 'parts', ...parameters }, gpu);
      const labels = await dense('material');
      expect((await voxelsOf(grid)).filter((at) => labels[at] !== (at % 40 < 11 ? 2 : 1))).toEqual([]);
    },
  );

  test('bodies that share a face keep their materials, and the preview shows them', async () => {
    const { data } = await redAndBlue('bodies', box([0, 0, 0], [8, 8, 8]), box([8, 0, 0], [20, 8, 8]));
    const { grid, dense } = await run(data, { voxelSize: [1], solid: true, material: 'materials' }, gpu);
    expect(
      countDifferences(
        await dense('material'),
        maskWhere(grid, ([x]) => x > 8).map((isBlue) => 1 + isBlue),
      ),
    ).toBe(0);
    expect(grid.materials).toEqual([
      { label: 1, name: 'red', color: [255, 0, 0] },
      { label: 2, name: 'blue', color: [0, 0, 255] },
    ]);
    const pixels = decode(await renderPreview(newJob(), [{ data: grid }], 'z')).data;
    for (const c of [0, 2])
      expect(pixels.filter((value, at) => at % 3 === c && value > 80).length).toBeGreaterThan(50_000);
  });

  test('vertex colours reach the voxels that show, and go on inside', async () => {
    const shape = cube();
    const column = {
      name: 'color',
      type: 'uint8',
      components: 3,
      bytes: bytesOf(Uint8Array.from(shape.points, (at) => 255 * at)),
    };
    const { grid, dense } = await run(
      { ...shape, columns: [column] },
      { resolution: 40, solid: true, color: true },
      gpu,
    );
    const colors = await dense('color');
    let worst = 0;
    for (let at = 0; at < 40 ** 3; at++) {
      const voxel = [at % 40, Math.floor(at / 40) % 40, Math.floor(at / 1600)];
      if (voxel.every((index) => index % 39 !== 0)) voxel[0] = 0;
      for (const [c, value] of gridToWorld(
        grid,
        voxel.map((index) => index + 0.5),
      ).entries())
        worst = Math.max(worst, Math.abs(colors[3 * at + c] - 255 * value));
    }
    expect(worst).toBeLessThan(255 / 80 + 0.6);
  });

  test('a texture is looked up the right way round', async () => {
    file('quarters.png', QUARTERS);
    file('square.mtl', 'newmtl photo\nmap_Kd quarters.png\n');
    const { data } = await read(
      file('square.obj', `mtllib square.mtl\n${SQUARE_LINES}usemtl photo\nf 1/1 2/2 3/3 4/4\n`),
    );
    const image = decode(QUARTERS);
    const colors = await (await run(data, { resolution: image.width, color: true }, gpu)).dense('color');
    const expected = Array.from(colors, (_, at) => {
      const [x, y] = [Math.floor(at / 3) % image.width, Math.floor(at / 3 / image.width)];
      return image.data[image.channels * (x + image.width * (image.height - 1 - y)) + (at % 3)];
    });
    expect([...colors]).toEqual(expected);
  });
});

test('asking for colours or materials that a mesh lacks gets a warning', async () => {
  const { warnings } = await run(cube(), { resolution: 4, color: true, material: 'materials' });
  expect(warnings).toEqual([expect.stringContaining('no materials'), expect.stringContaining('no colours')]);
});

describe('a cloud', async () => {
  const random = seededRandom(3);
  const size = [50, 20, 70];
  // Clear of the boundaries of voxels; the first two are the corners.
  const points = Array.from({ length: 70_000 }, (_, index) => [
    ...size.map((side) => (index < 2 ? index * side : Math.floor(side * random() ** 2) + 0.01 + 0.98 * random())),
    ...size.map(() => Math.floor(256 * random())),
  ]);
  const properties = ['double x', 'double y', 'double z', 'uchar red', 'uchar green', 'uchar blue'].map(
    (text) => `property ${text}\n`,
  );
  const rows = points.map(([x, y, ...rest]) => [500_000 + x, 4_500_000 + y, ...rest].join(' '));
  const { data: cloud } = await read(
    file(
      'cloud.ply',
      `ply\nformat ascii 1.0\nelement vertex ${points.length}\n${properties.join('')}end_header\n${rows.join('\n')}\n`,
    ),
  );

  test.each([1024, 0.25])('sets the voxels that hold points, with their mean colour, in %f MB', async (memoryMb) => {
    const { grid, dense } = await run(cloud, { voxelSize: [1], color: true }, undefined, { memoryMb });
    const members = new Map();
    for (const point of points) {
      const [x, y, z] = size.map((side, axis) => Math.min(side - 1, Math.floor(point[axis])));
      const at = x + 50 * (y + 20 * z);
      members.set(at, [...(members.get(at) ?? []), point[4]]);
    }
    expect([grid.dims, grid.origin]).toEqual([size, [500_000, 4_500_000, 0]]);
    expect(
      countDifferences(
        await voxelsOf(grid),
        [...members.keys()].sort((a, b) => a - b),
      ),
    ).toBe(0);
    const colors = await dense('color');
    expect(
      [...members].filter(
        ([at, greens]) => Math.abs(colors[3 * at + 1] - greens.reduce((a, b) => a + b) / greens.length) > 0.5,
      ),
    ).toEqual([]);
  });

  test('has no inside', () => expect(run(cloud, { solid: true })).rejects.toThrow('has no inside'));
});
