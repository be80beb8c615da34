// The octree's field against the direct sum, on a tube of the size of the paper's colon.
import { grouped } from '../../../compute/core/wording.ts';
import { type CurveData, loadCurves } from '../../../compute/geometry/curves.ts';
import type { ParameterValues } from '../../../compute/geometry/layer.ts';
import { openBackend } from '../../../compute/hosts/node/dawn.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool, type ToolResult } from '../../../compute/tools/run-tool.ts';
import { withJob } from '../../../scripts/inputs.ts';
import { colon, gridOf, skeletonGap } from '../../support/axis-solids.ts';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

function skeletonAgainstDirectSum(size: number, visibility: boolean): Promise<string[]> {
  return withJob(async (job) => {
    const gpu = await openBackend('auto');
    const { grid } = await gridOf(job.store, colon(size));
    const run = (parameters: ParameterValues): Promise<ToolResult> =>
      runTool(job, toolNamed('skeleton'), { model: grid }, { visibility, ...parameters }, gpu);
    const direct = await run({ field: 'direct' });
    const runs = [await run({}), await run({}), await run({})];
    gpu?.close();
    const [{ data, report }] = runs.sort((a, b) => a.report.computeMs - b.report.computeMs);
    const [fast, exact] = await Promise.all([data, direct.data].map((one) => loadCurves(job.store, one as CurveData)));
    const directMs = direct.report.stagesMs.field;
    return [
      [report.facts.boundaryVoxels, report.facts.interiorVoxels].map((count) => grouped(Number(count))).join(' + '),
      visibility ? 'on' : 'off',
      seconds(directMs),
      ...[report.stagesMs.field, report.computeMs].map((ms) => `${seconds(ms)} (${ratio(directMs, ms)})`),
      skeletonGap(fast, exact).toFixed(2),
    ];
  });
}

export const suite: Suite = {
  name: 'skeleton',
  tasks: [skeletonAgainstDirectSum],
  async report({ isQuick }) {
    if (isQuick) return '';
    // A line of sight for each pair would take minutes at full size.
    const rows = [inChild(skeletonAgainstDirectSum, 1, false), inChild(skeletonAgainstDirectSum, 0.5, true)];
    const heads = ['Boundary + interior voxels', 'Visibility', 'Direct sum', 'Octree field', 'Whole skeleton'];
    return markdownTable([...heads, 'Skeletons apart, in voxels'], rows as string[][]);
  },
};
