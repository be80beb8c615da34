import { defineTool } from '../define-tool.ts';
import { CELL } from '../shared/raster-cell.ts';

export const raster = defineTool({
  name: 'raster',
  title: 'Raster',
  summary: 'Makes a surface model, a terrain model, a true orthophoto or a map of any attribute.',
  inputs: [{ name: 'survey', kinds: ['cloud', 'mesh'], label: 'Survey', help: 'A cloud or a mesh.' }],
  parameters: [
    {
      name: 'of',
      label: 'Of',
      help: '"surface" for the top of everything, "terrain" for the bare earth with its gaps filled, "color" for a true orthophoto, or the name of an attribute.',
      type: 'text',
      placeholder: 'WHAT',
      default: 'surface',
      panel: 'none',
    },
    CELL,
    {
      name: 'normal',
      label: 'Seen from',
      help: 'The direction towards the viewer, such as 0,-1,0 for a facade that faces south. From above by default.',
      type: 'numbers',
      counts: [3],
      placeholder: 'NX,NY,NZ',
      appliesWhen: ({ of }) => of !== 'terrain',
    },
  ],
  output: { kind: 'raster', suffix: 'raster', suffixFor: ({ of }) => (of === 'color' ? 'orthophoto' : String(of)) },
  figures: { cell: 'length' },
  isCpuOnly: true,
  example: 'meshwright raster survey.laz -o terrain.tif --of terrain --cell 0.25',
  load: () => import('./raster.ts'),
});
