import { createRequire } from 'node:module';
import { Document, NodeIO } from '@gltf-transform/core';
import { strToU8, zipSync } from 'fflate';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { sizeOf } from '../../compute/geometry/bounds.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { vectorsIn } from '../../compute/geometry/vector.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { transform } from '../../compute/tools/transform/declaration.ts';
import { camerasOf, FRAMES } from '../fuzz/models.ts';
import { box, flipped, joined, shattered } from '../support/damage.ts';
import { facesOf } from '../support/mesh-checks.ts';
import { volumeOf } from '../support/printable.ts';
import { ball } from '../support/shapes.ts';
import { boxShape, edit, frameOf, gridOf } from '../support/solids.ts';
import { near } from '../support/textured.ts';
import { mapped, moved, toSurvey } from '../support/turned-parts.ts';
import { file, newJob, read, write } from '../support/workspace.ts';

const meshOf = (raw: RawMesh) => buildMesh(newJob(), raw);
const UNIT = box([0, 0, 0], [1, 1, 1]);

/** Each part's name and volume. */
async function partsOf(data, parameters = {}) {
  const { extras } = await edit('split', [data], parameters);
  return Promise.all(
    extras.map(async (part) => [part.suffix, Number(volumeOf(await facesOf(part.data)).toPrecision(4))]),
  );
}

describe('Split', () => {
  test('gives bodies from the largest down, each with its void', async () => {
    const jar = joined(box([5, 0, 0], [9, 4, 4]), flipped(box([6, 1, 1], [8, 3, 3])));
    const data = await meshOf(shattered(mapped(joined(UNIT, jar, moved(UNIT, [6.5, 1.5, 1.5], 0.5)), toSurvey), 0));
    expect(await partsOf(data)).toEqual([
      ['part 1', 56],
      ['part 2', 1],
      ['part 3', 0.125],
    ]);
    expect(await partsOf(data, { most: 2 })).toEqual([
      ['part 1', 56],
      ['rest', 1.125],
    ]);
  });

  test("keeps a glTF file's names, through a move, for parts that touch and one of two bodies", async () => {
    const document = new Document();
    const [buffer, scene] = [document.createBuffer(), document.createScene()];
    const accessor = (array) => document.createAccessor().setBuffer(buffer).setArray(array);
    const primitiveOf = ({ points, indices }) =>
      document
        .createPrimitive()
        .setAttribute('POSITION', accessor(Float32Array.from(points)).setType('VEC3'))
        .setIndices(accessor(indices));
    const bolt = document.createMesh('Bolt').addPrimitive(primitiveOf(UNIT));
    const pair = document
      .createMesh()
      .addPrimitive(primitiveOf(moved(UNIT, [0, 5, 0], 2)))
      .addPrimitive(primitiveOf(moved(UNIT, [0, 9, 0])));
    scene.addChild(document.createNode().setMesh(bolt));
    scene.addChild(document.createNode().setMesh(bolt).setTranslation([1, 0, 0]));
    scene.addChild(document.createNode('Gehäuse').addChild(document.createNode().setMesh(pair)));
    const { data } = await read(file('named.glb', await new NodeIO().writeBinary(document)));
    const turned = (await edit('transform', [data], { mirror: 'x' })).data;
    expect(await partsOf(turned)).toEqual([
      ['Bolt 1', 1],
      ['Bolt 2', 1],
      ['Gehäuse', 9],
    ]);
    expect(await partsOf(data, { by: 'body' })).toEqual([
      ['Gehäuse 1', 8],
      ['part 1', 2],
      ['Gehäuse 2', 1],
    ]);
  });

  test("keeps a 3MF file's names", async () => {
    const vertices = vectorsIn(UNIT.points).map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`);
    const triangles = vectorsIn(UNIT.indices).map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>`);
    const mesh = `<mesh><vertices>${vertices.join('')}</vertices><triangles>${triangles.join('')}</triangles></mesh>`;
    const model = `<model><resources><object id="1" name="Lid &amp; hinge">${mesh}</object><object id="2">${mesh}</object>
      <object id="3" name="Base"><components><component objectid="2" transform="2 0 0 0 2 0 0 0 2 1 0 0"/></components></object>
      </resources><build><item objectid="1"/><item objectid="3"/></build></model>`;
    const { data } = await read(file('named.3mf', zipSync({ '3D/3dmodel.model': strToU8(model) })));
    expect(await partsOf(data)).toEqual([
      ['Lid & hinge', 1],
      ['Base', 8],
    ]);
  });

  test("keeps a STEP assembly's names, and gives each part only its own material", async () => {
    const path = createRequire(import.meta.url).resolve('occt-import-js/test/testfiles/cax-if/as1-oc-214.stp');
    const { extras } = await edit('split', [(await read(path)).data]);
    const count = (name) => extras.filter(({ suffix }) => suffix.replace(/ \d+$/, '') === name).length;
    expect(['nut', 'bolt', 'l-bracket', 'rod', 'plate'].map(count)).toEqual([8, 6, 2, 1, 1]);
    for (const { data } of extras) expect(data.materials).toHaveLength(1);
  });
});

describe('Transform', () => {
  const wedge = mapped(box([0, 0, 0], [4, 2, 1]), ([x, y, z]) => [x, y, z * (1 + x)]);

  test('mirrors a mesh, which still faces outwards', async () => {
    const { data } = await edit('transform', [await meshOf(wedge)], { mirror: 'x' });
    const faces = await facesOf(data);
    expect(volumeOf(faces)).toBeCloseTo(24, 5);
    expect(faces.filter(({ a }) => a.z === 5).every(({ a }) => a.x === 0)).toBe(true);
  });

  test('mirrors a grid, whose surface and file lie where it does, and refuses cameras', async () => {
    const grid = await gridOf(frameOf([8, 8, 8]), boxShape([2, 1, 1], [1, 0, 0]));
    const { data } = await edit('transform', [grid], { mirror: 'x', pivot: [10, 0, 0] });
    const surfaceOf = async (solid) => (await edit('surface', [solid])).data;
    const [before, after] = [
      await surfaceOf(grid),
      await surfaceOf((await read((await write(data, 'm.nrrd')).path)).data),
    ];
    expect(volumeOf(await facesOf(after))).toBeCloseTo(volumeOf(await facesOf(before)), 3);
    expect(after.bounds.min[0]).toBeCloseTo(20 - before.bounds.max[0], 3);
    await expect(edit('transform', [camerasOf([0, 0, 0], FRAMES.plain)], { mirror: 'y' })).rejects.toThrow(
      'cannot be mirrored',
    );
  });

  test('scales to a size, which is measured after the turn', async () => {
    const sizeAfter = async (raw, parameters) =>
      sizeOf((await edit('transform', [await meshOf(raw)], parameters)).data.bounds);
    expect(await sizeAfter(wedge, { size: 100 })).toEqual(near([80, 40, 100]));
    expect(await sizeAfter(wedge, { size: 8, along: 'y', rotate: [0, 0, 90] })).toEqual(near([4, 8, 10]));
    expect((await sizeAfter(ball(5), { size: 30, along: 'z', rotate: [40, 30, 0] }))[2]).toBeCloseTo(30, 4);
    await expect(sizeAfter(wedge, { size: 8, scale: 2 })).rejects.toThrow('only one of scale and size');
  });

  test.each([
    ['z', 'none', 0, 1e-5],
    ['y', 'x', 0, 1e-5],
    ['z', 'none', 0.02, 0.004],
  ])('lays a face flat with %s up, mirror %s and noise of %f', async (up, mirror, noise, tilt) => {
    const random = seededRandom(1);
    const sound = box([0, 0, 0], [4, 2, 3], noise ? 30 : 2);
    const rough = { ...sound, points: sound.points.map((value) => value + noise * (random() + random() - 1)) };
    const layer = { data: await meshOf(mapped(rough, toSurvey)), units: 'mm', up };
    const { data, report } = await runTool(
      newJob(),
      transform,
      { layer },
      { layFlat: toSurvey([1.3, 2, 0.4]), mirror },
    );
    const axis = 'xyz'.indexOf(up);
    const row = new Vector3().fromArray(report.facts.matrix as number[], 4 * axis);
    const outwards = new Vector3(...toSurvey([0, 1, 0])).sub(new Vector3(...toSurvey([0, 0, 0])));
    expect(row.negate().angleTo(outwards)).toBeLessThan(tilt);
    expect(data.bounds.min[axis]).toBeCloseTo(0, 5);
  });
});
