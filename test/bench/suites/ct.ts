import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { readModel } from '../../../compute/formats/read-model.ts';
import { nodeFiles } from '../../../compute/hosts/node/file-system.ts';
import { toolNamed } from '../../../compute/tools/registry.ts';
import { runTool } from '../../../compute/tools/run-tool.ts';
import { withJob } from '../../../scripts/inputs.ts';
import { dicomSeries, tablePositions, writeDicomFolder } from '../../support/dicom-file.ts';
import { torsoSlices } from '../big-files.ts';
import { runCommand, summaryOf } from '../command.ts';
import { runPythonPeer } from '../peers/python.ts';
import flyingEdgesSource from '../peers/vtk_flying_edges.py?raw';
import { inChild, type Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const [SIDE, SLICES] = [512, 600];
const BONE = 300;
const RUNS = 3;

/** The same voxels as a DICOM folder and, for VTK, as a MetaImage. */
async function writeCtSeries(folder: string, image: string): Promise<boolean> {
  const sliceAt = torsoSlices(SIDE);
  const header = `NDims = 3\nDimSize = ${SIDE} ${SIDE} ${SLICES}\nElementSpacing = 0.7 0.7 0.8\nElementType = MET_SHORT`;
  writeFileSync(image, `${header}\nElementDataFile = LOCAL\n`);
  for (let slice = 0; slice < SLICES; slice++) appendFileSync(image, sliceAt(slice));
  const files = dicomSeries({
    size: [1, 1],
    pixelSize: [0.7, 0.7],
    positions: tablePositions([0, 0, 0], 0.8, SLICES),
    valueAt: () => 0,
    rescale: () => [1, 0],
    extra: (slice) => ({ '00280010': ['US', SIDE], '00280011': ['US', SIDE], '7fe00010': ['OW', sliceAt(slice)] }),
  });
  writeDicomFolder(folder, files);
  return true;
}

/** As VTK is timed, and as the editor works: in a process that has the scan and stays. */
function repeatBoneSurface(folder: string): Promise<number> {
  return withJob(async (job) => {
    const { data: solid } = await readModel(job, nodeFiles, folder);
    const times: number[] = [];
    for (let run = 0; run < RUNS; run++)
      times.push((await runTool(job, toolNamed('surface'), { solid }, { level: BONE })).report.computeMs);
    return Math.min(...times);
  });
}

export const suite: Suite = {
  name: 'ct',
  tasks: [writeCtSeries, repeatBoneSurface],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const [disc, image, bone] = ['ct-disc', 'ct.mha', 'ct-bone.ply'].map((name) => join(folder, name));
    inChild(writeCtSeries, disc, image);
    const opened = runCommand(['info', disc]);
    const words = ['surface', disc, '-o', bone, '--level', `${BONE}`, '--force'];
    const [ours] = Array.from({ length: RUNS }, () => summaryOf(words)).sort((a, b) => a.computeMs - b.computeMs);
    const repeatedMs = inChild(repeatBoneSurface, disc) ?? 0;
    const peer = runPythonPeer('VTK', flyingEdgesSource, [image, BONE, RUNS]);
    for (const made of [disc, image, bone]) rmSync(made, { recursive: true });
    const rows = [
      ['Open the series', seconds(opened?.wholeMs ?? 0), `${opened?.summary.peakMemoryMb} MB`, '', ''],
      [
        'Bone surface, in a new process',
        seconds(ours.computeMs),
        `${ours.peakMemoryMb} MB`,
        grouped(ours.triangles),
        ratio(ours.computeMs, peer?.computeMs),
      ],
      ['Bone surface, run again', seconds(repeatedMs), '', '', ratio(repeatedMs, peer?.computeMs)],
    ];
    if (peer) {
      const { computeMs, peakMb, facts } = peer;
      rows.push(["VTK's flying edges", seconds(computeMs), `${peakMb} MB`, grouped(Number(facts?.triangles)), '']);
    }
    return markdownTable(
      [`${SIDE} x ${SIDE} x ${SLICES}`, 'Time', 'Peak memory', 'Triangles', "Over VTK's time"],
      rows,
    );
  },
};
