// Nagy's set-up: an angle of π/2, an object of radius 5 and a step of 0.1.
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import type { MeshData } from '../../../compute/geometry/mesh.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { loadSubject } from '../../../compute/tools/solid-angle/meter.ts';
import { DRAGON_CREDIT, withJob } from '../../../scripts/inputs.ts';
import { dragon, hasRealFiles, realFile } from '../../support/real-files.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, seconds } from '../table.ts';

const PAPER_RADIUS = 5;
const PAPER_FACES = [128, 428, 747, 910, 1492];
/** The full grid takes minutes on a software adapter, so without this only the first size runs it to the end. */
const RUNS_EVERY_GRID = process.env.MESHWRIGHT_BENCH_EVERY_GRID === '1';
const SAMPLE_STEP = 0.4;

interface Timing {
  adapter: string | null;
  triangles: number;
  milliseconds: number;
  evaluations: number;
}

/** Each run is a search and a step, on a scan reduced to `faces`. */
function timeIsoptics(
  path: string,
  faces: number,
  backend: 'gpu' | 'cpu',
  runs: [string, number][],
): Promise<Timing[]> {
  return withJob(async (job) => {
    const gpu = await openBackend(backend);
    const scan = (await readModel(job, nodeFiles, path)).data;
    const reduced = await runTool(job, toolNamed('decimate'), { mesh: scan }, { triangles: faces });
    const mesh = reduced.data as MeshData;
    const unit = (await loadSubject(job, mesh)).radius / PAPER_RADIUS;
    await runTool(job, toolNamed('solid-angle'), { mesh }, { at: [1, 1, 1] }, gpu);
    const timings: Timing[] = [];
    for (const [search, step] of runs) {
      const parameters = { angle: [Math.PI / 2], search, step: step * unit, decimate: false };
      const { report } = await runTool(job, toolNamed('isoptic'), { mesh }, parameters, gpu);
      const { adapter, computeMs: milliseconds, facts } = report;
      timings.push({ adapter, triangles: mesh.triangleCount, milliseconds, evaluations: Number(facts.evaluations) });
    }
    gpu?.close();
    return timings;
  });
}

function searchesTable(isQuick: boolean): string {
  const step = isQuick ? 0.6 : 0.1;
  // The dragon's holes keep it above 500 faces.
  const [name, path] = hasRealFiles ? ['Stanford bunny', realFile('meshes/bunny.ply')] : ['dragon', dragon(4)];
  const rows: string[][] = [];
  let wholeGrid: Timing | undefined;
  for (const faces of isQuick ? PAPER_FACES.slice(0, 1) : PAPER_FACES) {
    const isSampled = wholeGrid !== undefined && !RUNS_EVERY_GRID;
    const runs = ['auto', 'flood', 'rays'].map((search): [string, number] => [search, step]);
    const timings = inChild(timeIsoptics, path, faces, 'gpu', [...runs, ['grid', isSampled ? SAMPLE_STEP : step]]);
    if (!timings) return 'The isoptic searches were skipped: there is no adapter.';
    const [auto, flood, rays, grid] = timings;
    wholeGrid ??= grid;
    const gridMs = grid.milliseconds * (isSampled ? wholeGrid.evaluations / grid.evaluations : 1);
    const about = isSampled ? '≈ ' : '';
    rows.push([
      grouped(auto.triangles),
      ...[auto, flood, rays].map(({ milliseconds }) => seconds(milliseconds)),
      about + seconds(gridMs),
      about + (gridMs / auto.milliseconds).toFixed(1),
      grouped(auto.evaluations),
    ]);
  }
  return [
    `Isoptic surfaces of the reduced ${name} at π/2, radius 5 and step ${step}, on ${wholeGrid?.adapter}. The grid makes ` +
      `${grouped(wholeGrid?.evaluations ?? 0)} evaluations. A time marked ≈ is that many at the rate of a grid of step ${SAMPLE_STEP}.`,
    markdownTable(['Faces', 'auto', 'flood', 'rays', 'grid', 'grid / auto', "auto's evaluations"], rows),
  ].join('\n\n');
}

function scalingTable(isQuick: boolean): string {
  const [sizes, step] = isQuick ? [[600, 6000], 3] : [[5000, 50_000], 1];
  const rows = (['gpu', 'cpu'] as const).flatMap((backend) => {
    const [small, large] = sizes.map(
      (faces) =>
        inChild(timeIsoptics, dragon(faces > 40_000 ? 2 : isQuick ? 4 : 3), faces, backend, [['auto', step]])?.[0],
    );
    if (!small || !large) return [];
    const ratio = (large.milliseconds / small.milliseconds).toFixed(1);
    return [[small.adapter ?? 'CPU', seconds(small.milliseconds), seconds(large.milliseconds), ratio]];
  });
  return [
    `The dragon at step ${step}, for ten times the triangles, with no decimation in the search. ${DRAGON_CREDIT}`,
    markdownTable(['On', ...sizes.map((faces) => `${grouped(faces)} faces`), 'Ratio'], rows),
  ].join('\n\n');
}

export const suite: Suite = {
  name: 'isoptic',
  tasks: [timeIsoptics],
  report: async ({ isQuick }) => `${searchesTable(isQuick)}\n\n${scalingTable(isQuick)}`,
};
