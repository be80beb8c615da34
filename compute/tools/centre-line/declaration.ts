import { defineTool } from '../define-tool.ts';
import { SKELETON_RESOLUTION } from '../shared/solid-parameters.ts';

export const centreLine = defineTool({
  name: 'centre-line',
  title: 'Centre line',
  summary:
    'Takes the shortest way along a skeleton between two of its points, and measures its cross-sections and its worst narrowing.',
  inputs: [
    {
      name: 'model',
      kinds: ['curves', 'mesh', 'voxels'],
      solid: { readsScalars: () => true },
      label: 'Model',
      help: 'A skeleton; or a mesh, a mask or a scan, whose skeleton is found first. In a scan, the vessel is the one at the start.',
    },
    {
      name: 'wall',
      kinds: ['voxels', 'mesh'],
      label: 'Measure in',
      help: 'The scan, mask or mesh to measure the cross-sections in, if not the first input. A scan gives the finest figures.',
      isOptional: true,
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
    { ...SKELETON_RESOLUTION, panel: 'more' },
  ],
  output: { kind: 'curves', suffix: 'centre line', style: { lineWidth: 7 }, keepsInputsVisible: true },
  figures: {
    from: 'position',
    to: 'position',
    narrowestAt: 'position',
    meanRadius: 'length',
    leastRadius: 'length',
    tortuosity: 'ratio',
    smallestArea: 'area',
    stenosis: 'percent',
    stenosisAt: 'position',
    stenosisDistance: 'length',
    narrowedDiameter: 'length',
    healthyDiameter: 'length',
  },
  example: 'meshwright centre-line colon.nrrd -o path.vtk --from 12,-40,3 --to 80,15,210',
  load: () => import('./centre-line.ts'),
});
