import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { mapBlobs } from '../../compute/core/store.ts';
import { sliceField } from '../../compute/display/field-slice.ts';
import { stationsAlong } from '../../compute/display/fly-through.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { atDetail, graphOfPoints, storeCurves } from '../../compute/geometry/curves.ts';
import { dot, length } from '../../compute/geometry/vector.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { box, capsule, ring } from '../support/axis-solids.ts';
import { curvesOf, skeletonOfSolid } from '../support/skeletons.ts';
import { file, folder, newJob, read, store, write } from '../support/workspace.ts';

const [EAST, NORTH] = [500_000.125, 4_500_000.001];
// A 3-4-5 triangle with a tail of 2, and a lone node, at survey coordinates.
// biome-ignore format: a node a pair
const PLACES = [[0, 0], [3, 0], [3, 4], [-2, 0], [9, 9]];
const kite = await storeCurves(
  store,
  graphOfPoints(
    Float64Array.from(PLACES.flatMap(([x, y]) => [EAST + x, NORTH + y, 7])),
    Uint32Array.of(0, 1, 1, 2, 2, 0, 0, 3),
    Float32Array.of(1, 0.5, 0.25, 2, 3),
  ),
);
const linesOf = async (name: string) =>
  readFileSync((await write(kite, name)).path, 'utf8')
    .trimEnd()
    .split('\n');

test('a graph is measured', () => {
  expect(kite.measures).toEqual({
    components: 2,
    loops: 1,
    ends: 1,
    branches: 2,
    edges: 4,
    length: expect.closeTo(14),
  });
});

test('OBJ has a polyline for each branch', async () => {
  const lines = await linesOf('kite.obj');
  expect(lines[2]).toBe('v 500003.125 4500000.001 7');
  expect(lines.slice(6)).toEqual(['l 1 2 3 1', 'l 1 4', 'p 5']);
});

test('SWC cuts each loop at its narrowest, says where, and lists parents first', async () => {
  const { path, warnings } = await write(kite, 'kite.swc');
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  const rows = lines.filter((line) => !line.startsWith('#')).map((line) => line.split(' ').map(Number));
  expect(rows.map(([id]) => id)).toEqual([1, 2, 3, 4, 5]);
  expect(rows.filter(([id, , , , , , parent]) => parent >= id)).toEqual([]);
  expect(rows.filter((row) => row[6] === -1).map((row) => row[5])).toEqual([3, 2]);
  const [, ...cut] = /^# loop cut between nodes (\d+) and (\d+) at /m.exec(lines.join('\n'));
  expect(cut.map((id) => rows[Number(id) - 1][5])).toEqual([0.5, 0.25]);
  expect(warnings).toEqual([expect.stringContaining('1 loop was cut')]);
});

test('VTK has the counts that it declares', async () => {
  const lines = await linesOf('kite.vtk');
  const after = (head: string, count: number) => lines.slice(lines.indexOf(head) + 1).slice(0, count);
  expect(after('POINTS 5 double', 6).slice(4)).toEqual(['500009.125 4500009.001 7', 'VERTICES 1 2']);
  expect(after('LINES 2 8', 3)).toEqual(['4 0 1 2 0', '2 0 3', 'POINT_DATA 5']);
  expect(after('LOOKUP_TABLE default', 6)).toEqual(['1', '0.5', '0.25', '2', '3', 'CELL_DATA 3']);
  expect(after('length 1 3 double', 3)).toEqual(['0', '12', '2']);
});

test('CSV is the table of branches, or of their nodes', async () => {
  expect((await linesOf('kite.csv')).map((line) => line.split(',').slice(0, 6).join())).toEqual([
    'branch,type,length,mean_radius,least_radius,tortuosity',
    '1,loop,12,0.375,0.25,',
    '2,end,2,2,2,1',
  ]);
  const distances = (await linesOf('kite.nodes.csv')).map((line) => line.split(',')[5]);
  expect(distances).toEqual(['distance', '0', '3', '7', '12', '0', '2']);
});

test.each(['swc', 'json'])('%s is read back with its loops, radii and units, however it is encoded', async (type) => {
  const text = readFileSync((await write(kite, `again.${type}`, { units: 'mm' })).path, 'utf8');
  const forms = [
    text,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    gzipSync(text),
  ];
  const nodesOf = async (data) => {
    const { points, graph } = await curvesOf(data);
    return points.map((point, node) => [...point, graph.radii[node]].map((value) => value.toFixed(4)).join()).sort();
  };
  for (const [index, form] of forms.entries()) {
    const { data, units } = await read(file(`form${index}.${type}`, form));
    expect([data.measures, units]).toEqual([{ ...kite.measures, length: expect.closeTo(14) }, 'mm']);
    expect(await nodesOf(data)).toEqual(await nodesOf(kite));
  }
});

test("another program's SWC may be out of order", async () => {
  const { data } = await read(file('neuron.swc', '\n 20\t3 0 4 0 .5 10\r10 1 0 0 0 1 0\r30 3 3 4 0 0.5 20 # a tip\r'));
  expect(data.measures).toMatchObject({ components: 1, ends: 2, length: 7 });
});

test.each([
  ['empty.swc', '# nothing\n', 'no nodes'],
  ['orphan.swc', '1 0 0 0 0 1 -1\n2 0 1 0 0 1 7\n', 'not in the file'],
  ['twice.swc', '1 0 0 0 0 1 -1\n1 0 1 0 0 1 -1\n', 'already a node 1'],
  ['short.swc', '1 0 0 0 0 1 -1\n2 0 1 0\n', 'line 2'],
  ['endless.swc', '1 0 0 nan 0 1 -1\n', 'not finite'],
  ['cut.json', '{"format": "meshwright-curves", "nodes": [', 'cut short'],
  ['bare.json', '{"format": "meshwright-curves", "version": 1, "nodes": [{"x": 1}]}', 'nodes.0.y'],
  [
    'loose.json',
    '{"format":"meshwright-curves","version":1,"nodes":[{"x":0,"y":0,"z":0,"radius":1}],"edges":[[0,1]]}',
    'edge 0',
  ],
])('%s is refused', async (name, text, cause) => {
  await expect(read(file(name, text))).rejects.toThrow(cause);
});

test('exports follow the detail, and a project keeps every detail, the critical points and the field', async () => {
  const { data } = await skeletonOfSolid(box([12, 6, 6]), { seed: 1 });
  const fine = atDetail(data, 100);
  const written = JSON.parse(readFileSync((await write(fine, 'fine.json')).path, 'utf8'));
  expect(written.nodes).toHaveLength(fine.nodeCount);
  expect(written.nodes.length).toBeGreaterThan(data.nodeCount);
  expect(written.criticalPoints).toHaveLength(data.criticalPoints.positions.bytes / 12);

  const layer = { id: 'a', name: 'a', data, units: 'm', up: 'z', visible: true, made: { type: 'file', path: 'a' } };
  const project = { layers: [layer], viewpoint: { eye: [1, 2, 3], target: [0, 0, 0], up: 'z' } };
  const path = join(folder, 'skeleton.mwproj');
  await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(newJob(), project, outputs, path));
  const withBytes = (value) => mapBlobs(value, ({ blob }) => readFileSync(join(store.folder, blob), 'hex'));
  expect(withBytes((await openProject(newJob(), nodeFiles, path)).layers[0].data)).toEqual(withBytes(data));
});

test("a slice across a rod's field is a disc, in which the force points at the middle", async () => {
  const { field } = (await skeletonOfSolid(capsule([0, -14, 0], [0, 14, 0], 6))).data;
  const values = new Int8Array(field.values.bytes);
  await store.read(field.values.blob, 0, values);
  const { width, colors, headings } = sliceField(values, field.dims, 1, field.dims[1] >> 1, 'force');
  const inside = [...Array(colors.length / 4).keys()].filter((pixel) => colors[4 * pixel + 3] > 0);
  expect(inside.length / (36 * Math.PI)).toBeCloseTo(1, 1);
  for (const pixel of inside) {
    const [z, x] = [field.origin[2] + (pixel % width) + 0.5, field.origin[0] + Math.floor(pixel / width) + 0.5];
    expect((headings[2 * pixel] * z + headings[2 * pixel + 1] * x) / Math.hypot(z, x)).toBeLessThan(-0.85);
  }
});

test('a flight round a ring stays on it, looks along it and does not roll', async () => {
  const { graph, branches } = await skeletonOfSolid(ring(14, 2.5));
  for (const { eye, forward, up } of stationsAlong(graph, branches[0].nodes, [0, 0, 1])) {
    expect(Math.abs(length(eye) - 14)).toBeLessThan(0.5);
    expect(Math.abs(dot(forward, eye)) / 14).toBeLessThan(0.3);
    expect(up[2]).toBeGreaterThan(0.99);
  }
});
