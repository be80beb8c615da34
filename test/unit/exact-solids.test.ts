// Plane cut, Boolean and Hollow on a mesh's own triangles.
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { bytesOf } from '../../compute/core/scalars.ts';
import { buildMesh, type RawMesh } from '../../compute/geometry/build-mesh.ts';
import { plainMaterial } from '../../compute/geometry/material.ts';
import { add, subtract, type Vec3, vectorAt, vectorsIn } from '../../compute/geometry/vector.ts';
import { unpackMask } from '../../compute/geometry/voxel-dense.ts';
import { trianglesOf } from '../support/contents.ts';
import { box, flipped, holed, joined, shattered } from '../support/damage.ts';
import { closestOn, facesOf, latticeOn, topologyOf } from '../support/mesh-checks.ts';
import { ball, sheet, soup } from '../support/shapes.ts';
import { ballShape, boxShape, edit, frameOf, gridOf } from '../support/solids.ts';
import { cornerValuesOf, triangleMaterialsOf } from '../support/textured.ts';
import { mapped, moved, revolved, revolvedVolume, shuffled, toSurvey, turn } from '../support/turned-parts.ts';
import { newJob, store } from '../support/workspace.ts';

const built = (raw: RawMesh) => buildMesh(newJob(), { ...raw, points: raw.points.slice() });
const run = async (tool: string, meshes: RawMesh[], parameters = {}) =>
  edit(tool, await Promise.all(meshes.map(built)), { mesh: true, ...parameters });
const outline = (text: string) => text.split(' ').map((corner) => corner.split(',').map(Number));
const BRICK = box([-20, -10, -5], [20, 10, 5]);
const PEG = box([-2, -2, -9], [2, 2, 9]);
const STRAY = soup([-900, 0, 0, -900.1, 0, 0, -900, 0.1, 0]);

/** The mesh is closed and holds this volume, by sums that share no code with the tools. */
async function expectSolid({ data, facts }, volume: number, tolerance = 1e-5) {
  const faces = await facesOf(data);
  const { borders, repeatedEdges, euler } = topologyOf(faces);
  expect([borders.length, repeatedEdges]).toEqual([0, 0]);
  const from = (corner: Vector3) => corner.clone().sub(faces[0].a);
  const held = faces.reduce((sum, { a, b, c }) => sum + from(a).dot(from(b).cross(from(c))) / 6, 0);
  expect(Math.abs(held / volume - 1)).toBeLessThan(tolerance);
  expect(facts.volume / held).toBeCloseTo(1, 5);
  return { faces, euler, area: faces.reduce((sum, face) => sum + face.getArea(), 0) };
}

/** Each triangle's corners, from the least of them, so that equal triangles have equal names. */
async function namesOf(data) {
  return vectorsIn(vectorsIn(await trianglesOf(data)).map(String) as never).map((corners) => {
    const first = corners.indexOf(corners.toSorted()[0]);
    return [0, 1, 2].map((k) => corners[(first + k) % 3]).join(' ');
  });
}

const uvAt = ([x, y, z]: Vec3, side: number) => [side + x / 40 + z / 50, y / 20 - z / 30];
const sideOf = (normal: Vector3) => {
  const axis = [0, 1, 2].find((at) => Math.abs(normal.getComponent(at)) > 0.99);
  return 2 * axis + Number(normal.getComponent(axis) > 0);
};

/** The brick with a seam along every edge, two textured materials, normals and a label. */
function texturedBrick(): RawMesh {
  const corners = [...BRICK.indices].map((vertex) => vectorAt(BRICK.points, vertex));
  const column = (name, values: (point: Vec3, side: number) => number[]) => {
    const flat = Float32Array.from(corners.flatMap((point, at) => values(point, Math.floor(at / 6))));
    return { name, type: 'float32', components: flat.length / 36, bytes: bytesOf(flat) } as const;
  };
  const textures = { color: { name: 'skin.png', mediaType: 'image/png', image: { blob: 'skin', bytes: 1 } } };
  return {
    ...soup(corners.flat()),
    columns: [
      column('uv', uvAt),
      column('normal', (_, side) => [0, 1, 2].map((axis) => (axis === side >> 1 ? 2 * (side & 1) - 1 : 0))),
      { name: 'label', type: 'uint8', components: 1, bytes: Uint8Array.from(corners, ([x]) => (x < 0 ? 10 : 200)) },
    ],
    materials: ['low', 'high'].map((name) => ({ ...plainMaterial(name), textures })),
    triangleMaterials: Uint16Array.from({ length: 12 }, (_, triangle) => (triangle >> 1) & 1),
  };
}

describe.each([
  ['cut', [], { normal: [1, 0, 0], at: [10, 0, 0] }, 6000, 2000],
  ['boolean', [PEG], {}, 7840, 2800 - 32],
  ['hollow', [], { wall: 2 }, 8000 - 36 * 16 * 6 - 4.5 * Math.PI, 2800 - 2.25 * Math.PI],
])('%s on a textured brick', (tool, others, parameters, volume, keptArea) => {
  test('keeps the skin where it was, with its texture, and leaves new faces bare', async () => {
    const result = await run(tool, [texturedBrick(), ...others], parameters);
    const { faces } = await expectSolid(result, volume, tool === 'hollow' ? 0.01 : 1e-6);
    expect(faces.length).toBeLessThan(1000);
    expect(result.data.materials.map(({ name, textures }) => [name, 'color' in textures])).toEqual([
      ['low', true],
      ['high', true],
      ['inside', false],
    ]);
    const materials = await triangleMaterialsOf(result.data);
    const [uvs, normals, labels] = await Promise.all(
      ['uv', 'normal', 'label'].map((name) => cornerValuesOf(result.data, name)),
    );
    expect(new Set(labels)).toEqual(new Set([10, 200]));
    let area = 0;
    for (const [at, face] of faces.entries()) {
      const normal = face.getNormal(new Vector3());
      expect(normal.dot(new Vector3().fromArray(normals, 9 * at))).toBeGreaterThan(0.96);
      if (materials[at] === 2) continue;
      const side = sideOf(normal);
      area += face.getArea();
      expect(materials[at]).toBe(side & 1);
      for (const [k, corner] of [face.a, face.b, face.c].entries()) {
        expect(Math.abs(corner.getComponent(side >> 1))).toBe([20, 10, 5][side >> 1]);
        const uv = uvAt(corner.toArray(), side).map((value) => expect.closeTo(value, 5));
        expect(uvs.slice(6 * at + 2 * k, 6 * at + 2 * k + 2)).toEqual(uv);
      }
    }
    expect(Math.abs(area - keptArea)).toBeLessThan(0.2);
  });
});

describe('untidy input', () => {
  const fine = box([-20, -10, -5], [20, 10, 5], 4);
  test.each([
    ['as loose triangles', shattered(fine, 0)],
    ['with cracks of rounding', shattered(fine, 4e-6)],
    ['inside out', flipped(fine)],
    ['with faces flipped', shuffled(flipped(fine, 0.3))],
    ['two-sided', shuffled(joined(fine, flipped(fine)))],
    ['with a side missing', { ...fine, indices: fine.indices.subarray(96) }],
    ['with holes', { ...fine, indices: fine.indices.filter((_, corner) => Math.floor(corner / 3) % 29 !== 11) }],
    ['as parts that overlap', joined(box([-20, -10, -5], [5, 10, 5]), flipped(box([-4, -10, -5], [20, 10, 5], 2)))],
    ['as parts that touch', joined(box([-20, -10, -5], [0, 10, 5]), box([0, -10, -5], [20, 10, 5], 3))],
    ['with a part inside', joined(fine, box([-3, -3, -3], [15, 3, 3]))],
  ])('a brick %s is cut and drilled, turned and far away', async (_, brick) => {
    const placed = mapped(brick, toSurvey);
    const halves = await run('cut', [placed], { normal: turn([1, 0, 0]), at: toSurvey([10, 0, 0]), both: true });
    expect((await expectSolid(halves, 6000)).area).toBeCloseTo(2200, 1);
    await expectSolid({ data: halves.extras[0].data, facts: { volume: halves.facts.removedVolume } }, 2000);
    const drilled = await expectSolid(await run('boolean', [placed, mapped(PEG, toSurvey)]), 7840);
    expect([drilled.euler, drilled.area]).toEqual([0, expect.closeTo(2928, 1)]);
  });

  test('a washer with no top is cut with its bore open', async () => {
    const washer = outline('4,0 10,0 10,3 4,2.5');
    const half = await run('cut', [revolved(washer, 32, [2])], { normal: [1, 0, 0] });
    await expectSolid(half, revolvedVolume(washer, 32) / 2);
  });

  test('an open surface is trimmed and stays open, and a stray triangle stays where it is', async () => {
    const terrain = sheet(8, (u, v) => [16 * u, 16 * v, Math.sin(6 * u) * Math.cos(5 * v)]);
    const plan = async ({ data }) =>
      (await facesOf(data)).reduce((sum, { a, b, c }) => sum + b.sub(a).cross(c.sub(a)).z / 2, 0);
    expect(await plan(await run('cut', [terrain], { normal: [1, 0, 0], at: [5, 0, 0] }))).toBeCloseTo(80, 4);
    expect(await plan(await run('boolean', [terrain, moved(PEG, [7, 7, 0])]))).toBeCloseTo(240, 4);
    const { data, facts } = await run('cut', [joined(BRICK, STRAY)], { normal: [1, 0, 0] });
    expect([facts.volume, data.bounds.min[0]]).toEqual([expect.closeTo(4000, 6), expect.closeTo(-900.1, 3)]);
  });
});

describe('boolean', () => {
  const overlapping = box([10, -5, 0], [30, 5, 8]);

  test.each([
    ['subtract', 7500],
    ['union', 9100],
    ['intersect', 500],
  ])('gives the volume of a %s', async (operation, volume) => {
    const result = await run('boolean', [BRICK, overlapping], { operation });
    await expectSolid(result, volume);
    expect(result.facts[operation === 'union' ? 'addedVolume' : 'removedVolume']).toBeCloseTo(
      Math.abs(volume - 8000),
      6,
    );
  });

  test.each([turn, toSurvey, (point) => add(turn(turn(point)), [3, 1, 2])])(
    'leaves no film between flush faces (%#)',
    async (place) => {
      const pair = (other: RawMesh) => [BRICK, other].map((mesh) => mapped(mesh, place));
      const pocket = await expectSolid(await run('boolean', pair(box([-2, -2, 0], [2, 2, 5]))), 7920);
      const tower = await expectSolid(
        await run('boolean', pair(box([-2, -2, 5], [2, 2, 9])), { operation: 'union' }),
        8064,
      );
      expect([pocket.area, tower.area, tower.euler]).toEqual([expect.closeTo(2880, 1), expect.closeTo(2864, 1), 2]);
    },
  );

  test("a union keeps each mesh's own materials", async () => {
    const paint = { ...plainMaterial('paint'), color: [1, 0, 0, 1] };
    const { data } = await run('boolean', [texturedBrick(), { ...overlapping, materials: [paint] }], {
      operation: 'union',
    });
    const materials = await triangleMaterialsOf(data);
    const painted = (await facesOf(data)).filter((_, at) => data.materials[materials[at]].name === 'paint');
    expect(painted.reduce((sum, face) => sum + face.getArea(), 0)).toBeCloseTo(880 - 250, 4);
  });

  test('a grid cuts a mesh with its surface', async () => {
    const burr = await gridOf(frameOf([20, 20, 20], [0.5, 0.5, 0.5], false, [0, 0, 5]), ballShape(4, [0, 0, 5]));
    const { data, facts } = await edit('boolean', [await built(BRICK), burr], { mesh: true });
    expect(facts.removedVolume / ((2 * Math.PI * 4 ** 3) / 3)).toBeCloseTo(1, 1);
    expect(data.bounds).toEqual({ min: [-20, -10, -5], max: [20, 10, 5] });
  });

  test('a blade thinner than a voxel parts a grid', async () => {
    const grid = await gridOf(frameOf([10, 10, 10]), () => true);
    const { data } = await edit('boolean', [grid, await built(box([0.1, -9, -9], [0.2, 9, 9]))]);
    expect(data.voxelCount).toBe(900);
  });

  test('says so if nothing changes, and refuses to give nothing', async () => {
    const apart = [BRICK, moved(PEG, [50, 0, 0])];
    expect((await run('boolean', apart)).warnings).toEqual(['nothing was removed: the solids do not overlap']);
    await expect(run('boolean', apart, { operation: 'intersect' })).rejects.toThrow('nothing is left');
    expect((await run('cut', [BRICK], { at: [0, 0, 1e30] })).warnings).toEqual([
      expect.stringContaining('wholly behind'),
    ]);
  });
});

describe('a large scan with holes', () => {
  const scan = holed(ball(36, 10), 0.005, 12);
  const ballVolume = (4000 * Math.PI) / 3;

  test.each([
    ['cut', [], { at: [0, 0, 5] }, ballVolume - (625 * Math.PI) / 3, ([, , z]) => z < 4],
    ['boolean', [moved(ball(30, 10), [0, 0, 10])], {}, (11 / 16) * ballVolume, ([, , z]) => z < 4],
    ['boolean', [moved(ball(30, 10), [0, 0, 10])], { operation: 'union' }, (27 / 16) * ballVolume, ([, , z]) => z < 4],
    [
      'boolean',
      [moved(ball(30, 10), [0, 0, 10])],
      { operation: 'intersect' },
      (5 / 16) * ballVolume,
      ([, , z]) => z > 6,
    ],
  ])('keeps every triangle that %s does not touch (%#)', async (tool, others, parameters, volume, isKept) => {
    const result = await run(tool, [scan, ...others], parameters);
    await expectSolid(result, volume, 0.003);
    const names = new Set(await namesOf(result.data));
    const kept = (await namesOf(await built(scan))).filter((name) => isKept(name.split(' ')[0].split(',').map(Number)));
    expect(kept.length).toBeGreaterThan(2000);
    expect(kept.filter((name) => !names.has(name))).toEqual([]);
  });
});

test('slivers that the plane does not cross are left, and open no crack', async () => {
  const heights = Array.from({ length: 200 }, (_, at) => (at >> 1) / 10 + (at & 1) * 2e-6);
  const profile = [[0, 0], ...heights.map((z) => [5, z]), [0, heights.at(-1)]];
  const rod = revolved(profile, 32);
  const result = await run('cut', [rod], { at: [0, 0, 7.05] });
  await expectSolid(result, revolvedVolume(outline('0,0 5,0 5,7.05 0,7.05'), 32));
  const names = new Set(await namesOf(result.data));
  const isLow = (name: string) => name.split(' ').every((corner) => Number(corner.split(',')[2]) < 7.01);
  expect((await namesOf(await built(rod))).filter((name) => isLow(name) && !names.has(name))).toEqual([]);
});

test('a finely gridded box with triangles of no area is cut closed', async () => {
  const grid = box([0, 0, 0], [32, 32, 32], 32);
  const points = [...grid.points];
  const indices = vectorsIn(grid.indices).flatMap(([a, b, c], triangle) => {
    if (triangle % 5 > 0) return [a, b, c];
    const middle = points.push(...add(vectorAt(points, a), vectorAt(points, b)).map((sum) => sum / 2)) / 3 - 1;
    return [a, middle, c, middle, b, c, a, b, middle];
  });
  const mesh = { points: Float64Array.from(points), indices: Uint32Array.from(indices) };
  await expectSolid(await run('cut', [mesh], { normal: [1, 2, 3] }), 32 ** 3 / 2);
});

test('a plane through a ring of vertices, all a little off it by rounding, leaves a manifold', async () => {
  const whole = await edit('health', [await built(ball(8))]);
  await expectSolid(
    await run('cut', [mapped(ball(8), turn)], { normal: turn([1, 0, 0]), at: [0, 0, 0] }),
    whole.facts.volume / 2,
  );
});

describe('hollow', () => {
  const spool = outline('0,0 9,0 9,6 5,6 5,12 9,12 9,18 0,18');

  test('leaves no wall thinner than asked, round hollow edges too', async () => {
    const part = mapped(revolved(spool, 12), turn);
    const result = await run('hollow', [part], { wall: 1.5, drains: 'none' });
    const outside = await facesOf(await built(part));
    const inside = (await facesOf(result.data)).slice(outside.length);
    expect((await namesOf(result.data)).slice(0, outside.length)).toEqual(await namesOf(await built(part)));
    const closest = closestOn(outside);
    const depths = latticeOn(inside, 3)
      .map((point) => closest(point).distance)
      .sort((a, b) => a - b);
    expect(depths[0]).toBeGreaterThanOrEqual(1.5 - 1e-5);
    expect(depths[depths.length >> 1]).toBeLessThan(1.55);
    expect(inside.length).toBeLessThan(8000);
  });

  test('finds a cavity that is thin, and makes one of parts that overlap', async () => {
    const plate = await run('hollow', [mapped(box([0, 0, 0], [12, 12, 4.5]), turn)], { wall: 2, drains: 'none' });
    expect([plate.facts.cavities, Math.abs(plate.facts.removedVolume / 32 - 1) < 0.1]).toEqual([1, true]);
    const pair = await run('hollow', [joined(box([0, 0, 0], [12, 9, 9]), box([8, 0, 0], [20, 9, 9]))], {
      wall: 2,
      drains: 'both',
    });
    expect(pair.facts).toMatchObject({ cavities: 1, drainHoles: 2 });
    expect((await expectSolid(pair, 1620 - 400 - 9 * Math.PI, 0.01)).euler).toBe(0);
  });

  describe.each([
    ['in the middle', [0, 0, 0], [3, 3, 3], 1],
    ['under the cavity, and into it', [0, 0, -7.5], [5, 5, 1.5], 1],
    ['in the wall, under the drain', [0, 0, -9], [4, 4, 0.5], 1],
    ['in the wall, aside', [9, 0, 0], [0.5, 4, 4], 2],
  ])('with a void %s', (_, centre: Vec3, halves: Vec3, shells) => {
    const isInVoid = boxShape(halves, centre);

    test('leaves one body that drains, as a grid', async () => {
      const grid = await gridOf(frameOf([40, 40, 40], [0.5, 0.5, 0.5]), (point) => !isInVoid(point));
      const { data, facts } = await edit('hollow', [grid], { wall: 2 });
      const mask = await unpackMask(store, data);
      const flood = (start: Vec3, state: number) => {
        const seen = new Set([start[0] + 40 * (start[1] + 40 * start[2])]);
        let isOpen = false;
        for (const at of seen) {
          for (const step of [1, 40, 1600]) {
            const place = Math.floor(at / step) % 40;
            isOpen ||= place === 0 || place === 39;
            if (place > 0 && Number(mask[at - step] > 0) === state) seen.add(at - step);
            if (place < 39 && Number(mask[at + step] > 0) === state) seen.add(at + step);
          }
        }
        return { count: seen.size, isOpen };
      };
      expect(flood([0, 0, 0], 1).count).toBe(data.voxelCount);
      expect(flood([20, 20, 20], 0).isOpen).toBe(true);
      expect(facts.volume).toBeLessThan(8000 - 16 ** 3);
      expect(facts.drainsAt[2]).toBeLessThan(-10);
    });

    test('leaves one body that drains, as a mesh', async () => {
      const part = joined(
        box([-10, -10, -10], [10, 10, 10]),
        flipped(box(subtract(centre, halves), add(centre, halves))),
      );
      const { data, facts } = await run('hollow', [part], { wall: 2, resolution: 31 });
      expect((await edit('health', [data])).facts).toMatchObject({ closed: true, manifold: true, parts: shells });
      expect(facts.volume).toBeLessThan(1.02 * (8000 - 16 ** 3));
    });
  });
});
