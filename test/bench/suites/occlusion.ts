// Occlusion beside its baseline and Open3D, and its growth with ten times the points.
import type { Suite } from '../suite.ts';
import { generateSurvey, measureSurvey, type Survey, surveyTable } from '../surveys.ts';

export const suite: Suite = {
  name: 'occlusion',
  tasks: [generateSurvey, measureSurvey],
  report({ isQuick, folder }) {
    const flight: Omit<Survey, 'millions'> = { columns: 15, rows: 12, backends: ['gpu', 'cpu'], hasPeers: true };
    const quick: Survey = { ...flight, millions: 1, columns: 6, rows: 5, backends: ['gpu'] };
    return surveyTable(
      folder,
      isQuick
        ? [quick]
        : [
            { ...flight, millions: 2, hasPeers: false },
            { ...flight, millions: 20 },
          ],
    );
  },
};
