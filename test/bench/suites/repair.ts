import { join } from 'node:path';
import { grouped } from '../../../compute/core/wording.ts';
import { dragon } from '../../support/real-files.ts';
import { runCommand, type Summary, summaryOf } from '../command.ts';
import { type Filters, runMeshlab } from '../peers/meshlab.ts';
import type { Suite } from '../suite.ts';
import { markdownTable, ratio, seconds } from '../table.ts';

const CROSSINGS: Filters = { 'Select Self Intersecting Faces': {} };

/** MeshLab has no one step, so this is the usual chain: what crosses is deleted, and the holes are closed. */
const REPAIR: Filters = {
  'Remove Duplicate Faces': {},
  ...CROSSINGS,
  'Delete Selected Faces': {},
  'Repair non Manifold Edges by removing faces': {},
  'Close Holes': {
    MaxHoleSize: ['Int', 1000],
    Selected: ['Bool', false],
    NewFaceSelected: ['Bool', false],
    SelfIntersection: ['Bool', true],
  },
};

/** Its smoothing that keeps creases, with its defaults. */
const SMOOTH: Filters = {
  'TwoStep Smooth': {
    stepSmoothNum: ['Int', 3],
    normalThr: ['Float', 60],
    stepNormalNum: ['Int', 20],
    stepFitNum: ['Int', 20],
    Selected: ['Bool', false],
  },
};

function remeshing(edge: number): Filters {
  const range = 'min="0" max="1"';
  return {
    'Remeshing: Isotropic Explicit Remeshing': {
      Iterations: ['Int', 5],
      TargetLen: ['AbsPerc', edge, range],
      FeatureDeg: ['Float', 40],
      MaxSurfDist: ['AbsPerc', edge, range],
      ...Object.fromEntries(['Adaptive', 'SelectedOnly', 'CheckSurfDist'].map((name) => [name, ['Bool', false]])),
      ...Object.fromEntries(
        ['Split', 'Collapse', 'Swap', 'Smooth', 'Reproject'].map((step) => [`${step}Flag`, ['Bool', true]]),
      ),
    },
  };
}

export const suite: Suite = {
  name: 'repair',
  tasks: [],
  async report({ isQuick, folder }) {
    if (isQuick) return '';
    const [scan, solid, output] = ['scan.ply', 'solid.ply', 'result.ply'].map((name) => join(folder, `repair-${name}`));
    const { triangles } = summaryOf(['convert', dragon(2), '-o', scan, '--force']);
    const faults = (path: string): string => {
      const { borderEdges, nonManifoldEdges, crossings } = summaryOf(['health', path]);
      return `${grouped(borderEdges + nonManifoldEdges)} bad edges, ${grouped(crossings)} crossings`;
    };
    const change = (path: string): string => {
      const [before, after] = [solid, path].map((mesh) => summaryOf(['health', mesh]));
      const volume =
        after.volume === null ? 'open' : `volume ${(100 * (after.volume / before.volume - 1)).toFixed(2)}%`;
      return `${volume}, ${grouped(after.crossings)} crossings`;
    };
    const row = (
      title: string,
      words: string[],
      filters: (ours: Summary) => Filters,
      judge?: typeof faults,
    ): string[] => {
      const { summary = {} } = runCommand([...words, '--force']) ?? {};
      const peer = runMeshlab(folder, words[1], filters(summary));
      return [
        title,
        seconds(summary.computeMs),
        `${summary.peakMemoryMb} MB`,
        ratio(summary.computeMs, peer?.computeMs),
        ...[words[3], peer?.output].map((path) => (path && judge ? judge(path) : '-')),
      ];
    };
    return markdownTable(
      [
        `Dragon of ${grouped(triangles)} triangles`,
        'Time',
        'Peak memory',
        "Over MeshLab's time",
        'Result',
        "MeshLab's",
      ],
      [
        row('Health, with self-intersections', ['health', scan], () => CROSSINGS),
        row('Repair', ['repair', scan, '-o', solid], () => REPAIR, faults),
        row('Smooth, once repaired', ['smooth', solid, '-o', output], () => SMOOTH, change),
        row('Remesh, once repaired', ['remesh', solid, '-o', output], ({ edge }) => remeshing(edge), change),
      ],
    );
  },
};
