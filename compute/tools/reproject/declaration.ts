import { defineTool } from '../define-tool.ts';
import { GRID_PARAMETERS, READ_GRID } from '../shared/grid-files.ts';
import { READ_PRJ } from './tasks.ts';

export const reproject = defineTool({
  name: 'reproject',
  title: 'Reproject',
  summary: 'Converts a layer to another coordinate system, or assigns one to a layer that has none.',
  inputs: [{ name: 'layer', kinds: ['cloud', 'mesh', 'curves', 'cameras'], label: 'Layer', help: 'What to convert.' }],
  parameters: [
    {
      name: 'to',
      label: 'To',
      help: 'EPSG:N, EPSG:N+M with a system of heights, WKT or a .prj file.',
      type: 'system',
      placeholder: 'CRS',
      isRequired: true,
    },
    {
      name: 'from',
      label: 'From',
      help: 'The system that the layer is in, where its file states none or a wrong one.',
      type: 'system',
      placeholder: 'CRS',
    },
    ...GRID_PARAMETERS,
  ],
  output: { suffix: 'reprojected' },
  tasks: [READ_PRJ, READ_GRID],
  isCpuOnly: true,
  acceptsDegrees: true,
  farPieces: 'exact',
  example: 'meshwright reproject survey.laz -o utm.laz --to EPSG:25832',
  load: () => import('./reproject.ts'),
});
