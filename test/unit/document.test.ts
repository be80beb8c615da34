// The editor's document with real jobs, which run in this process and end when the test lets them.

import { expect, test, vi } from 'vitest';
import { describeError } from '../../compute/core/errors.ts';
import { seededRandom } from '../../compute/core/random.ts';
import { blobsIn } from '../../compute/core/store.ts';
import { openProjectFile, saveProjectFile } from '../../compute/hosts/node/project-files.ts';
import { runToolJob } from '../../compute/hosts/worker/tool-jobs.ts';
import { recipeOf } from '../../compute/tools/recipes/from-layers.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { importLayers } from '../../electron/workers/import-layers.ts';
import { bridge } from '../../renderer/bridge.ts';
import {
  addLayers,
  changeLayer,
  deleteLayers,
  replaceDocument,
  selectLayer,
  useDocument,
} from '../../renderer/document/document.ts';
import { recordsOf, redo, undo } from '../../renderer/document/history.ts';
import { mayLeaveJobs } from '../../renderer/document/leaving.ts';
import { rerunLayer } from '../../renderer/document/rerun.ts';
import { startTool } from '../../renderer/document/tool-actions.ts';
import { useJobs } from '../../renderer/jobs/job-state.ts';
import { runJob } from '../../renderer/jobs/jobs.ts';
import { inputLayers } from '../../renderer/panels/tools/default-inputs.ts';
import { file, folder, newJob, store } from '../support/workspace.ts';

vi.mock('../../renderer/bridge.ts', () => ({ bridge: { on: () => undefined } }));

let gate = Promise.resolve();
Object.assign(bridge, {
  releaseBlobs: (blobs) => store.release(blobs),
  async runJob(_id, request) {
    await gate;
    try {
      const run = request.kind === 'tool' ? runToolJob(newJob(), request) : importLayers(newJob(), [request.path]);
      return { status: 'done', value: await run, warnings: [] };
    } catch (error) {
      return { status: 'failed', message: describeError(error) };
    }
  },
});

/** Does `meanwhile` after a job has been asked for, and before it runs. */
async function during(start, meanwhile) {
  let release = () => undefined;
  gate = new Promise((resolve) => {
    release = resolve;
  });
  const job = start();
  await new Promise(setImmediate);
  gate = Promise.resolve();
  await meanwhile();
  release();
  return job;
}

const state = () => useDocument.getState();
const named = (name) => recordsOf(state()).find((layer) => layer.name === name);
/** Each layer's least x, which is the sum of the moves that made it. */
const places = () => state().layers.map(({ data }) => data.bounds.min[0]);
const problems = () => state().layers.map(({ made }) => made.problem !== undefined);
const move = (layer, x) => startTool(toolNamed('transform'), [layer], { move: [x, 0, 0] });
const triangle = (width) => `v 0 0 0\nv ${width} 0 0\nv 0 1 0\nf 1 2 3\n`;

/** A file as "0", moved by 1 as "1", that by 10 as "2", and so on. */
async function chain(length) {
  replaceDocument([]);
  const path = file('part.obj', triangle(1));
  const use = ([model]) => void addLayers(state(), 'Open', [{ ...model, name: '0', made: { type: 'file', path } }]);
  await runJob({ title: 'Open', request: { kind: 'import', path }, use });
  for (let step = 1; step <= length; step++) {
    await move(state().layers.at(-1), 10 ** (step - 1));
    const layers = state().layers.with(-1, { ...state().layers.at(-1), name: String(step) });
    useDocument.setState({ layers });
  }
}

async function saveAndReopen() {
  const { layers, deleted } = state();
  await saveProjectFile(newJob(), { layers, deleted }, `${folder}/chain.mwproj`);
  const opened = await openProjectFile(newJob(), `${folder}/chain.mwproj`);
  replaceDocument(opened.layers, opened.deleted);
}

test('a layer that is undone while a job runs on it can be redone, and the result keeps its history', async () => {
  await chain(1);
  await during(
    () => move(named('1'), 10),
    () => useDocument.setState(undo),
  );
  expect(places()).toEqual([0, 11]);
  expect(recipeOf(state().layers[1], recordsOf(state())).steps).toHaveLength(2);
  useDocument.setState(redo);
  expect([places(), state().deleted]).toEqual([[0, 1, 11], []]);
  await move(named('1'), 20);
  expect(places()).toEqual([0, 1, 11, 21]);
});

test('a job that is started after an undo ends the chance to redo, as any edit does', async () => {
  await chain(1);
  useDocument.setState(undo);
  await move(named('0'), 5);
  expect([places(), state().future]).toEqual([[0, 5], []]);
});

test('however undo, redo and results interleave, redoing everything gives every layer', () => {
  const random = seededRandom(3);
  for (let round = 0; round < 50; round++) {
    replaceDocument([]);
    const layer = { name: 'layer', data: { kind: 'mesh' }, made: { type: 'sample' } };
    const starts = Array.from({ length: 8 }, state);
    while (starts.length > 0) {
      const choice = random();
      if (choice < 0.4) addLayers(starts.pop(), 'Add', [layer]);
      else useDocument.setState(choice < 0.8 ? undo : redo);
    }
    while (state().future.length > 0) useDocument.setState(redo);
    expect(new Set(state().layers.map(({ name }) => name)).size).toBe(8);
  }
});

test('a late result leaves the selection to a user who has changed it', async () => {
  await chain(1);
  await during(
    () => move(named('1'), 10),
    () => selectLayer(named('0').id),
  );
  expect(state().selectedId).toBe(named('0').id);
});

test('a result whose input changed meanwhile is out of date, until its step is run again', async () => {
  await chain(1);
  await during(
    () => move(named('1'), 10),
    () => rerunLayer(named('1'), { move: [2, 0, 0] }),
  );
  expect([places(), problems()]).toEqual([
    [0, 2, 11],
    [false, false, true],
  ]);
  await rerunLayer(state().layers[2], { move: [10, 0, 0] });
  expect([places(), problems().includes(true)]).toEqual([[0, 2, 12], false]);
});

test('changing a step keeps what is done meanwhile, and reaches a layer that is undone', async () => {
  await chain(2);
  await during(
    () => rerunLayer(named('1'), { move: [2, 0, 0] }),
    () => useDocument.setState(undo),
  );
  useDocument.setState(redo);
  expect(places()).toEqual([0, 2, 12]);
  await during(
    () => Promise.all([rerunLayer(named('1'), { move: [3, 0, 0] }), rerunLayer(named('2'), { move: [20, 0, 0] })]),
    () => changeLayer('Rename', named('0').id, { name: 'kept' }),
  );
  expect([places(), problems().includes(true), state().layers[0].name]).toEqual([[0, 3, 23], false, 'kept']);
});

test('steps before, at and after deleted layers can be changed, also in a reopened project', async () => {
  await chain(4);
  const recipe = recipeOf(named('4'), recordsOf(state()));
  for (const name of ['2', '3']) deleteLayers([named(name)]);
  await saveAndReopen();
  expect(blobsIn(state().deleted)).toEqual([]);
  expect(recipeOf(named('4'), recordsOf(state()))).toEqual(recipe);
  await rerunLayer(named('4'), { move: [2000, 0, 0] });
  expect(places()).toEqual([0, 1, 2111]);
  await rerunLayer(named('2'), { move: [30, 0, 0] });
  expect(places()).toEqual([0, 1, 2131]);
  await rerunLayer(named('1'), { move: [4, 0, 0] });
  expect(places()).toEqual([0, 4, 2134]);
  deleteLayers([named('4')]);
  expect(state().deleted).toEqual([]);
});

test('a deleted first layer is read from its file again, unless that now holds another model', async () => {
  await chain(1);
  deleteLayers([named('0')]);
  await saveAndReopen();
  await rerunLayer(named('1'), { move: [2, 0, 0] });
  expect(places()).toEqual([2]);
  file('part.obj', triangle(7));
  await rerunLayer(named('1'), { move: [3, 0, 0] });
  expect([places(), useJobs.getState().notices.at(-1).text]).toEqual([
    [2],
    expect.stringContaining('its file has changed'),
  ]);
});

test('leaving asks about a running job, and can wait for all the steps of a change', async () => {
  await chain(2);
  expect(await mayLeaveJobs('close')).toBe(true);
  const answering = (answer) => {
    bridge.askAboutJobs = async () => answer;
    return mayLeaveJobs('switch');
  };
  let waited = Promise.resolve();
  await during(
    () => rerunLayer(named('1'), { move: [2, 0, 0] }),
    async () => {
      expect([await answering('cancel'), await answering('stop')]).toEqual([false, true]);
      waited = answering('wait').then((mayLeave) => [mayLeave, places()]);
    },
  );
  expect(await waited).toEqual([true, [0, 2, 12]]);
});

test.each([
  ['offset', 'voxels', 'voxels', false, 'result'],
  ['decimate', 'mesh', 'mesh', false, 'result'],
  ['decimate', 'mesh', 'mesh', true, 'source'],
  ['voxelize', 'mesh', 'voxels', false, 'source'],
  ['isoptic', 'mesh', 'mesh', false, 'source'],
])('%s from %s to %s, with its own result selected (a dead end: %s), takes the %s', (tool, from, to, goesBack, id) => {
  const inputs = { [toolNamed(tool).inputs[0].name]: 'source' };
  const layers = [
    { id: 'source', data: { kind: from }, made: { type: 'file' } },
    { id: 'other', data: { kind: from }, made: { type: 'file' } },
    { id: 'result', data: { kind: to }, made: { type: 'tool', tool, inputs } },
  ];
  expect(inputLayers(toolNamed(tool), { layers, deleted: [], selectedId: 'result' }, {}, () => goesBack)[0].id).toBe(
    id,
  );
});
