import { defineTool } from '../define-tool.ts';
import { middleOf, SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';

export const cut = defineTool({
  name: 'cut',
  title: 'Plane cut',
  summary: 'Cuts a solid along a plane, and leaves the cut face closed.',
  inputs: [{ ...SOLID_INPUT, solid: { masksScan: ({ mesh }) => !mesh, takesShear: true } }],
  parameters: [
    {
      name: 'normal',
      label: 'Normal',
      help: 'Square to the plane, and towards the side that goes.',
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      default: [0, 0, 1],
    },
    {
      name: 'at',
      label: 'Through',
      help: "A point of the plane. Without it, the middle of the solid's bounds.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
      suggest: middleOf,
    },
    { name: 'both', label: 'Keep both parts', help: 'Also gives the part that is cut off.', type: 'switch' },
    ...SOLID_PARAMETERS,
  ],
  output: solidOutput('cut'),
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume' },
  example: 'meshwright cut statue.ply -o half.stl --normal 0,0,1 --at 0,0,40 --both',
  load: () => import('./cut.ts'),
});
