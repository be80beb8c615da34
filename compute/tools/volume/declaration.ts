import { defineTool } from '../define-tool.ts';
import { CELL } from '../shared/raster-cell.ts';
import { READ_OUTLINE } from './tasks.ts';

export const volume = defineTool({
  name: 'volume',
  title: 'Volume',
  summary: 'Measures a stockpile inside an outline, or cut and fill against a level or another survey.',
  inputs: [
    {
      name: 'survey',
      kinds: ['cloud', 'raster', 'mesh'],
      label: 'Survey',
      help: 'A cloud, a raster of heights or a mesh.',
    },
    {
      name: 'base',
      kinds: ['cloud', 'raster', 'mesh'],
      label: 'Base',
      help: 'An earlier survey or a design to measure from.',
      isOptional: true,
    },
  ],
  parameters: [
    {
      name: 'level',
      label: 'Level',
      help: 'The height of a level base. With no level and no base survey, the base spans the rim of the outline.',
      type: 'number',
      min: -Infinity,
      placeholder: 'Z',
      isHeight: true,
    },
    {
      name: 'outline',
      label: 'Outline file',
      help: 'GeoJSON or DXF. Each closed shape is measured, and one inside another is a hole.',
      type: 'file',
      placeholder: 'FILE',
    },
    {
      name: 'corners',
      label: 'Corners',
      help: 'An outline as x, y and z of each corner, in place of a file. Their heights do not count.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      panel: 'none',
    },
    {
      name: 'of',
      label: 'Of',
      help: 'The top of everything, or the bare earth, which leaves out plants and machines.',
      type: 'choice',
      choices: { surface: 'Surface', terrain: 'Terrain' },
      default: 'surface',
      panel: 'more',
    },
    { ...CELL, panel: 'more' },
  ],
  output: { kindFor: () => 'raster', suffix: 'volume', keepsInputsVisible: true },
  figures: {
    above: 'volume',
    below: 'volume',
    net: 'volume',
    area: 'area',
    noData: 'fraction',
    highest: 'length',
    deepest: 'length',
    cell: 'length',
    aboveEach: 'volume',
    belowEach: 'volume',
    areaEach: 'area',
  },
  tasks: [READ_OUTLINE],
  isCpuOnly: true,
  example: 'meshwright volume survey.laz --outline stockpile.geojson',
  load: () => import('./volume.ts'),
});
