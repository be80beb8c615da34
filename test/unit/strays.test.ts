// One speck far from the rest changes no default.
import { expect, test } from 'vitest';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { boundsOf } from '../../compute/geometry/layer.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { numberedCloud, randomPoints } from '../support/clouds.ts';
import { cube } from '../support/shapes.ts';
import { newJob } from '../support/workspace.ts';

const run = (name, data, parameters) =>
  runTool(newJob(), toolNamed(name), { [toolNamed(name).inputs[0].name]: data }, parameters);
const { points, indices } = cube(1, ([x, y, z]) => [3 * x, 2 * y, z]);
const boxWith = (speck) =>
  buildMesh(newJob(), {
    points: Float64Array.from([...points, ...speck]),
    indices: Uint32Array.from([...indices, ...(speck.length > 0 ? [8, 9, 10] : [])]),
  });
const speckAt = (x) => [x, 0, 0, x, 0.01, 0, x, 0, 0.01];

test.each([
  ['isoptic', { angle: [1] }],
  ['solid-angle-slice', { resolution: 8 }],
  ['camera-path', { views: 4 }],
])('%s gives the same with a speck far from the mesh', async (name, parameters) => {
  const { min, max } = boundsOf((await run(name, await boxWith([]), parameters)).data);
  const near = (values) => values.map((value) => expect.closeTo(value, 1));
  for (const distance of [20, 4e6]) {
    const { data } = await run(name, await boxWith(speckAt(distance)), parameters);
    expect(boundsOf(data)).toEqual({ min: near(min), max: near(max) });
  }
});

test("Transform turns a cloud about its body's centre", async () => {
  const site = [...randomPoints(500, (random) => [1000 + 10 * random(), 2000 + 10 * random(), 0])];
  const { report } = await run('transform', await numberedCloud(Float64Array.from([...site, 0, 0, 0])), {
    rotate: [0, 0, 180],
  });
  expect([report.facts.matrix[3] / 2, report.facts.matrix[7] / 2]).toEqual(
    [1005, 2005].map((at) => expect.closeTo(at, 1)),
  );
});
