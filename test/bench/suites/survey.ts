// Occlusion at the size of real surveys. MESHWRIGHT_BENCH_HUGE=1 runs the largest in their place: it needs 20 GB of disk.
import type { Suite } from '../suite.ts';
import { type Survey, surveyTable } from '../surveys.ts';

const FLIGHT: Omit<Survey, 'millions'> = { columns: 15, rows: 12, backends: ['gpu', 'cpu'], hasPeers: true };
const LARGE: Survey[] = [
  { ...FLIGHT, millions: 6.6, hasPeers: false },
  { ...FLIGHT, millions: 66 },
];
const HUGE: Survey[] = [{ millions: 271, columns: 52, rows: 26, backends: ['gpu'], hasPeers: false }];

export const suite: Suite = {
  name: 'survey',
  // The occlusion suite lists those that both use.
  tasks: [],
  async report({ isQuick, folder }) {
    if (isQuick) return 'The survey-size cases are left out of a quick run.';
    return surveyTable(folder, process.env.MESHWRIGHT_BENCH_HUGE ? HUGE : LARGE);
  },
};
