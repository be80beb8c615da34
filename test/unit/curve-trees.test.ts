import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { length, subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { capsule, cylinder, ellipsoid, union } from '../support/axis-solids.ts';
import { curvesOf, skeletonOfSolid } from '../support/skeletons.ts';
import { vtkLines } from '../support/vtk-file.ts';
import { file, folder, newJob, read, write } from '../support/workspace.ts';

/** The soma is not the thickest node, the ids have gaps, and there is a second tree. */
const NEURON = [
  [10, 1, 0, 0, 0, 2, -1],
  [11, 3, 8, 0, 0, 1, 10],
  [15, 2, -8, 0, 0, 0.5, 10],
  [12, 3, 16, 6, 0, 3, 11],
  [20, 4, 0, 9, 0, 1.25, 10],
  [30, 7, 50, 0, 0, 0.5, -1],
  [31, 7, 50, 5, 0, 1, 30],
];
const neuronOf = async (rows = NEURON) =>
  (await read(file('in.swc', rows.map((row) => row.join(' ')).join('\n')))).data;

async function rowsOf(data) {
  const lines = readFileSync((await write(data, 'out.swc')).path, 'utf8')
    .trimEnd()
    .split('\n');
  return lines.filter((line) => !line.startsWith('#')).map((line) => line.split(' ').map(Number));
}

describe('a tree keeps its ids, types and parents', () => {
  test.each(['swc', 'vtk', 'vtp', 'json'])('through %s', async (type) => {
    const { data, units } = await read((await write(await neuronOf(), `between.${type}`, { units: 'mm' })).path);
    expect([await rowsOf(data), units]).toEqual([NEURON, 'mm']);
  });

  test('with each parent put before its children', async () => {
    const rows = await rowsOf(await neuronOf(NEURON.toReversed()));
    expect(rows.toSorted()).toEqual(NEURON.toSorted());
    expect(rows.filter((row, at) => rows.findIndex(([id]) => id === row[6]) > at)).toEqual([]);
  });

  test('through Transform and a project', async () => {
    const transform = toolNamed('transform');
    const inputs = { [transform.inputs[0].name]: await neuronOf() };
    const { data } = await runTool(newJob(), transform, inputs, { move: [1, 2, 3] });
    const layer = { id: 'a', name: 'a', data, units: 'm', up: 'z', visible: true, made: { type: 'file', path: 'a' } };
    const project = { layers: [layer], viewpoint: { eye: [1, 2, 3], target: [0, 0, 0], up: 'z' } };
    const path = join(folder, 'tree.mwproj');
    await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(newJob(), project, outputs, path));
    expect(await rowsOf((await openProject(newJob(), nodeFiles, path)).layers[0].data)).toEqual(
      NEURON.map((row) => row.map((value, column) => value + ([0, 0, 1, 2, 3][column] ?? 0))),
    );
  });
});

const limb = (x: number, y: number, radius: number) => capsule([0, 0, 0], [x, y, 0], radius);
test.each([
  ['a soma', union(ellipsoid([8, 8, 8]), limb(30, 5, 2), limb(-30, 0, 2.5), limb(0, -25, 2)), [0, 0, 0]],
  ['a soma on a single line', union(ellipsoid([8, 8, 8]), limb(30, 0, 2), limb(-24, 0, 2)), [0, 0, 0]],
  ['the thickest end', union(limb(0, -30, 5), limb(22, 22, 3), limb(-22, 22, 3.5)), [0, -30, 0]],
  ['the thick end of a line', cylinder([-30, 0, 0], [30, 0, 0], 2, 5), [25, 0, 0]],
  ['the thick end of a line the other way', cylinder([-30, 0, 0], [30, 0, 0], 5, 2), [-25, 0, 0]],
])('a skeleton is rooted at %s', async (_, solid, place: Vec3) => {
  const { data } = await skeletonOfSolid(solid);
  const roots = (await rowsOf(data)).filter((row) => row[6] === -1);
  expect(roots).toHaveLength(1);
  expect(length(subtract(roots[0].slice(2, 5) as Vec3, place))).toBeLessThan(2);
});

describe('a centre line', () => {
  const lineOf = async (parameters) =>
    runTool(newJob(), toolNamed('centre-line'), { model: await neuronOf() }, parameters);

  test('ends between nodes, and is written from its start', async () => {
    const { data } = await lineOf({ from: [-4, 0.5, 0], to: [6, 0, 1] });
    expect((await rowsOf(data)).map((row) => row.slice(2))).toEqual([
      [-4, 0, 0, 1.25, -1],
      [0, 0, 0, 2, 1],
      [6, 0, 0, 1.25, 2],
    ]);
  });

  test('is refused where no branch comes near an end', async () => {
    await expect(lineOf({ from: [0, 0, 0], to: [0, 30, 0] })).rejects.toThrow(/line's end, 0,30,0.* 0,9,0, is 21 away/);
  });
});

describe('VTK', () => {
  const layouts = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => ({
    isBinary: Boolean(bits & 1),
    hasOffsets: Boolean(bits & 2),
    isGrid: Boolean(bits & 4),
  }));
  test.each(layouts)('lines are read and joined from %j', async (layout) => {
    const { data, graph } = await curvesOf((await read(file('lines.vtk', vtkLines(layout)))).data);
    expect(data.measures).toMatchObject({ components: 1, ends: 3, length: 9 });
    expect([...graph.radii]).toEqual([1, 2, 3, 0.5]);
  });

  test.each([
    ['Radius', 3],
    ['Diameter', 1.5],
    ['Pressure', 0],
  ])('an array named %s gives a radius of %f', async (radiusName, radius) => {
    const { data, warnings } = await read(file('named.vtk', vtkLines({ radiusName })));
    expect([(await curvesOf(data)).graph.radii[2], warnings.length]).toEqual([radius, radius ? 0 : 1]);
  });

  const text = vtkLines({}).toString();
  test.each([
    ['"rectilinear_grid"', text.replace('POLYDATA', 'RECTILINEAR_GRID')],
    ['not in the file', text.replace('2 3 4', '2 3 6')],
    ['do not add up', text.replace('2 3 4', '3 3 4')],
    ['cut short', text.slice(0, -8)],
  ])('is refused: %s', async (cause, content) => {
    await expect(read(file('bad.vtk', content))).rejects.toThrow(cause);
  });
});
