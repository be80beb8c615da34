import { defineTool } from '../define-tool.ts';
import { CELL } from '../shared/raster-cell.ts';

export const contours = defineTool({
  name: 'contours',
  title: 'Contours',
  summary: 'Traces smooth major and minor contour lines, each at its height.',
  inputs: [
    {
      name: 'survey',
      kinds: ['raster', 'cloud', 'mesh'],
      label: 'Survey',
      help: 'A raster of heights, a cloud or a mesh.',
    },
  ],
  parameters: [
    {
      name: 'interval',
      label: 'Interval',
      help: 'The height between two lines. By default, a round one that gives about 25 levels.',
      type: 'length',
      placeholder: 'D',
      isHeight: true,
    },
    {
      name: 'majorEvery',
      label: 'Major every',
      help: 'One level in this many is a major one.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      default: 5,
    },
    {
      name: 'of',
      label: 'Of',
      help: 'The bare earth, or the top of everything. By default a cloud gives its terrain, and a raster or a mesh is taken as it is.',
      type: 'choice',
      choices: { auto: 'Automatic', terrain: 'Terrain', surface: 'Surface' },
      default: 'auto',
    },
    { ...CELL, panel: 'more' },
  ],
  output: { kind: 'curves', suffix: 'contours', colorBy: 'major', style: { lineWidth: 2 }, keepsInputsVisible: true },
  figures: { interval: 'length' },
  isCpuOnly: true,
  example: 'meshwright contours terrain.tif -o contours.dxf --interval 0.5',
  load: () => import('./contours.ts'),
});
