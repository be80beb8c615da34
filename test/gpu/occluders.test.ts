// What hides points in Occlusion: a mesh's own triangles, another mesh's, and the surfels that a layer keeps.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { blobsIn } from '../../compute/core/store.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { buildMesh } from '../../compute/geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../compute/geometry/cloud/from-columns.ts';
import { loadCoordinates } from '../../compute/geometry/mesh.ts';
import { add, dot, normalize, subtract, type Vec3, vectorAt } from '../../compute/geometry/vector.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { buildTown, flightOver } from '../../resources/samples/survey.ts';
import { GPUS } from '../support/backends.ts';
import { camerasAt } from '../support/colorized.ts';
import { countDifferences, valuesOf } from '../support/contents.ts';
import { ball, joined, sheet } from '../support/shapes.ts';
import { folder, newJob, store } from '../support/workspace.ts';

const run = async (tool, inputs, parameters = {}, gpu = undefined) =>
  (await runTool(newJob(), toolNamed(tool), inputs, parameters, gpu)).data;

describe.each([GPUS[1], { name: 'the CPU', gpu: undefined }])('meshes on $name', ({ gpu }) => {
  const centre: Vec3 = [500_000, 5_400_000, 0];
  const eyes: Vec3[] = [add(centre, [0, 0, 10]), add(centre, [2, -1, 8])];
  const cameras = camerasAt({ a: eyes[0], b: eyes[1] });

  test("a ball's vertices are seen within each camera's horizon", async () => {
    const { points, ...rest } = ball(24, 2);
    const moved = Float64Array.from(points, (value, at) => value + centre[at % 3]);
    const data = await run(
      'occlusion',
      { cloud: await buildMesh(newJob(), { ...rest, points: moved }), cameras },
      {},
      gpu,
    );
    const [vertices, views] = [await loadCoordinates(store, data), await valuesOf(data, 'views')];
    const cosines = views.map((_, at) => {
      const vertex = vectorAt(vertices, at);
      return eyes.map((eye) => dot(normalize(subtract(vertex, centre)), normalize(subtract(eye, vertex))));
    });
    const clear = [...views.keys()].filter((at) => cosines[at].every((cosine) => Math.abs(cosine) > 0.15));
    expect(clear.length).toBeGreaterThan(0.7 * views.length);
    expect(clear.filter((at) => views[at] !== cosines[at].filter((cosine) => cosine > 0).length)).toEqual([]);
  });

  test('a mesh of the scene casts its shadows on a noisy cloud, and does not hide what lies on it', async () => {
    const random = seededRandom(5);
    const floor = sheet(1, (u, v) => add(centre, [8 * u - 4, 6 * v - 3, 0]));
    const canopy = sheet(1, (u, v) => add(centre, [u - 0.5, v - 0.5, 4]));
    const points = Array.from({ length: 5000 }, () =>
      add(centre, [7 * random() - 3.5, 5 * random() - 2.5, 0.1 * (random() - 0.5)]),
    );
    const cloud = await buildCloudFromColumns(newJob(), Float64Array.from(points.flat()));
    const occluder = await buildMesh(newJob(), joined(floor, canopy));
    const views = await valuesOf(await run('occlusion', { cloud, cameras, occluder }, {}, gpu), 'views');
    // How far outside the canopy each line of sight passes.
    const misses = points.map((point) =>
      eyes.map((eye) => {
        const along = (4 - point[2]) / (eye[2] - point[2]);
        return (
          Math.max(...[0, 1].map((axis) => Math.abs(point[axis] + along * (eye[axis] - point[axis]) - centre[axis]))) -
          0.5
        );
      }),
    );
    const clear = [...points.keys()].filter((at) => misses[at].every((miss) => Math.abs(miss) > 0.03));
    expect(clear.filter((at) => views[at] < 2).length).toBeGreaterThan(500);
    expect(clear.filter((at) => views[at] !== misses[at].filter((miss) => miss > 0).length)).toEqual([]);
  });
});

describe("a result's surfels", async () => {
  const cloud = await buildTown(newJob(), { points: 20_000, lots: 1 });
  const [first, second] = [2, 3].map((columns) => flightOver({ lots: 1, columns, rows: 2, width: 200, height: 150 }));
  const fitted = await run('occlusion', { cloud, cameras: first });

  test('serve another camera set, also once saved in a project, and give what a new fit gives', async () => {
    const path = join(folder, 'fitted.mwproj');
    const layers = [
      { id: 'a', name: 'a', data: fitted, made: { type: 'file', path: 'a.las' }, units: 'm', up: 'z', visible: true },
    ];
    await withAtomicOutputs({ overwrite: true }, (outputs) => saveProject(newJob(), { layers }, outputs, path));
    const reopened = (await openProject(newJob(), nodeFiles, path)).layers[0].data;
    const fresh = await valuesOf(await run('occlusion', { cloud, cameras: second }), 'views');
    for (const input of [fitted, reopened]) {
      const again = await run('occlusion', { cloud: input, cameras: second });
      expect(again.surfels.runs).toEqual(input.surfels.runs);
      expect(countDifferences(await valuesOf(again, 'views'), fresh)).toBe(0);
    }
  });

  test.each([
    ['transform', { rotate: [0, 0, 30] }],
    ['subsample', { spacing: 1 }],
  ])('are dropped by %s, with the positions that they were fitted to', async (tool, parameters) => {
    const changed = await run(tool, { [toolNamed(tool).inputs[0].name]: fitted }, parameters);
    expect(blobsIn(changed)).not.toContainEqual(fitted.positions);
  });
});
