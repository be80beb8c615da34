// The paper's five sizes beside its grid search, and a scan's growth from 5,000 faces to 50,000.
import { grouped } from '../../../compute/core/wording.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { withJob } from '../../../scripts/inputs.ts';
import { dragon } from '../../support/real-files.ts';
import type { Summary } from '../command.ts';
import { COARSER, PAPER_ANGLE, reducedScan, wholeGridMs } from '../paper-isoptic.ts';
import { VIEWED } from '../scans.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const PAPER_FACES = [128, 428, 747, 910, 1492];
const PAPER_STEP = 0.1;

interface Timing {
  milliseconds: number;
  facts: Summary;
}

/** Each run is a search and a step, on a scan reduced to `faces`. */
function timeIsoptics(path: string, faces: number, runs: [string, number][]): Promise<Timing[]> {
  return withJob(async (job) => {
    const gpu = await openBackend('auto', undefined, toolNamed('isoptic').isSlowOnSoftware);
    const { mesh, unit } = await reducedScan(job, path, faces);
    await runTool(job, toolNamed('solid-angle'), { mesh }, { at: [1, 1, 1] }, gpu);
    const timings: Timing[] = [];
    for (const [search, step] of runs) {
      const parameters = { angle: [PAPER_ANGLE], search, step: step * unit, decimate: false };
      const { computeMs, facts } = (await runTool(job, toolNamed('isoptic'), { mesh }, parameters, gpu)).report;
      timings.push({ milliseconds: computeMs, facts });
    }
    gpu?.close();
    return timings;
  });
}

function searchesTable(): string {
  const rows = PAPER_FACES.map((faces, index) => {
    const others = index === 0 ? ['flood', 'rays'] : [];
    const runs = ['auto', ...others].map((search): [string, number] => [search, PAPER_STEP]);
    const [grid, auto, flood, rays] = inChild(timeIsoptics, VIEWED.path, faces, [
      ['grid', COARSER * PAPER_STEP],
      ...runs,
    ]) as Timing[];
    const gridMs = wholeGridMs(grid.milliseconds, grid.facts);
    return [
      grouped(auto.facts.searchedTriangles),
      ...[auto, flood, rays].map((timing) => (timing ? seconds(timing.milliseconds) : '-')),
      `≈ ${seconds(gridMs)}`,
      ratio(gridMs, auto.milliseconds),
      grouped(auto.facts.evaluations),
    ];
  });
  return markdownTable(
    [`Faces of the ${VIEWED.name}`, 'auto', 'flood', 'rays', 'grid', 'grid / auto', "auto's evaluations"],
    rows,
  );
}

function growthLine(): string {
  const [small, large] = [
    [3, 5000],
    [2, 50_000],
  ].map(([level, faces]) => (inChild(timeIsoptics, dragon(level), faces, [['auto', 1]]) as Timing[])[0].milliseconds);
  return (
    `At step 1, with no decimation in the search, the dragon takes ${seconds(small)} at 5,000 faces and ` +
    `${seconds(large)} at 50,000: ${ratio(large, small)} times as long.`
  );
}

export const suite: Suite = {
  name: 'isoptic',
  tasks: [timeIsoptics],
  report: async ({ isQuick }) => (isQuick ? '' : `${searchesTable()}\n\n${growthLine()}`),
};
