import { VIEWS } from '../../algorithms/visibility/views-attribute.ts';
import { defineTool } from '../define-tool.ts';

export const occlusion = defineTool({
  name: 'occlusion',
  title: 'Occlusion',
  summary: 'Counts the cameras that see each point of a cloud.',
  inputs: [
    { name: 'cloud', kinds: ['cloud'], label: 'Cloud', help: 'The points to test.' },
    {
      name: 'cameras',
      kinds: ['cameras'],
      label: 'Cameras',
      help: 'A COLMAP, Metashape, Pix4D or OpenSfM calibration.',
    },
  ],
  parameters: [
    {
      name: 'nearest',
      label: 'Nearest point only',
      help: 'Count only the nearest point of each pixel. Otherwise the points hide as the surfaces that they lie on would.',
      type: 'switch',
    },
    {
      name: 'paint',
      label: 'Paint the coverage',
      help: "Replace the result's colours: red where no photo sees a point, amber for one or two, grey for more.",
      type: 'switch',
    },
    {
      name: 'maps',
      label: 'Maps folder',
      help: 'Write maps into this folder.',
      type: 'output-folder',
      placeholder: 'DIR',
    },
    {
      name: 'mapKinds',
      label: 'Maps',
      help: 'A coverage picture from above, a depth and an index TIFF for each photo, or all of them.',
      type: 'choice',
      choices: { all: 'Coverage, depth and index', coverage: 'Coverage', depth: 'Depth and index' },
      default: 'all',
      appliesWhen: ({ maps }) => Boolean(maps),
    },
  ],
  output: { kind: 'cloud', suffix: 'views', colorBy: VIEWS },
  example: 'meshwright occlusion survey.las --cameras sparse/0 -o seen.las',
  load: () => import('./occlusion.ts'),
});
