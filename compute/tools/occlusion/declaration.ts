import { VIEWS } from '../../algorithms/visibility/views-attribute.ts';
import { defineTool } from '../define-tool.ts';
import { occluderInput } from '../occluder-input.ts';

export const occlusion = defineTool({
  name: 'occlusion',
  title: 'Occlusion',
  summary: 'Counts the cameras that see each point of a cloud, or each vertex of a mesh.',
  inputs: [
    { name: 'cloud', kinds: ['cloud', 'mesh'], label: 'Cloud or mesh', help: 'The points or vertices to test.' },
    {
      name: 'cameras',
      kinds: ['cameras'],
      label: 'Cameras',
      help: 'A COLMAP, Metashape, Pix4D or OpenSfM calibration.',
    },
    occluderInput,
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
  output: { suffix: 'views', colorBy: VIEWS },
  example: 'meshwright occlusion survey.las --cameras sparse/0 -o seen.las',
  isSlowOnSoftware: true,
  load: () => import('./occlusion.ts'),
});
