import type { ToolDeclaration } from '../declaration.ts';
import { skeleton } from '../skeleton/declaration.ts';

export const centreLine: ToolDeclaration = {
  name: 'centre-line',
  title: 'Centre line',
  summary: 'Takes the shortest way along a skeleton between two of its points, and measures it.',
  inputs: [
    {
      name: 'model',
      kinds: ['curves', 'mesh', 'voxels'],
      solid: {},
      label: 'Skeleton',
      help: 'A skeleton; or a mesh or voxel grid, whose skeleton is found first.',
    },
  ],
  parameters: [
    {
      name: 'from',
      label: 'From',
      help: 'A point in the solid or on its wall. The line starts in the middle there. If it is left out, at the node farthest from the other end.',
      type: 'numbers',
      counts: [3],
      placeholder: 'X,Y,Z',
    },
    {
      name: 'to',
      label: 'To',
      help: 'A point in the solid or on its wall. The line ends in the middle there. If it is left out, at the node farthest from the start.',
      type: 'numbers',
      counts: [3],
      placeholder: 'X,Y,Z',
    },
    ...skeleton.parameters
      .filter(({ name }) => name === 'resolution')
      .map((resolution) => ({ ...resolution, panel: 'more' as const })),
  ],
  output: { kind: 'curves', suffix: 'centre line', look: { lineWidth: 7 }, keepsInputsVisible: true },
  example: 'meshwright centre-line colon.nrrd -o path.vtk --from 12,-40,3 --to 80,15,210',
  load: async () => (await import('./centre-line.ts')).traceCentreLine,
};
