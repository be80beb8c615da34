import { defineTool } from '../define-tool.ts';
import { GRID_PARAMETERS, READ_GRID } from '../shared/grid-files.ts';

export const placeCameras = defineTool({
  name: 'place-cameras',
  title: 'Place cameras',
  summary: "Brings cameras into a cloud's coordinates, by their project's offset or coordinate system.",
  inputs: [
    { name: 'cameras', kinds: ['cameras'], label: 'Cameras', help: 'The cameras to move.' },
    {
      name: 'cloud',
      kinds: ['cloud'],
      label: 'Cloud',
      help: "The cloud to put them by. Without one they go to their project's own coordinates.",
      isOptional: true,
      givesFrame: true,
    },
  ],
  parameters: [
    {
      name: 'crs',
      label: 'Coordinate system',
      help: "EPSG:n, a PROJ string or WKT, in place of the cloud's own.",
      type: 'text',
      placeholder: 'SYSTEM',
    },
    {
      name: 'shift',
      label: 'Then shift by',
      help: "Added last, in the cloud's units: for a cloud that was exported with a shift, or heights above a geoid.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
    },
    ...GRID_PARAMETERS,
  ],
  tasks: [READ_GRID],
  output: { kind: 'cameras', suffix: 'placed' },
  isCpuOnly: true,
  figures: { distanceToCloud: 'length' },
  example: 'meshwright place-cameras cameras.xml --cloud survey.las -o placed/images.txt',
  load: () => import('./place-cameras.ts'),
});
