import { defineTool } from '../define-tool.ts';

export const align = defineTool({
  name: 'align',
  title: 'Align',
  summary: 'Moves a layer so that three or more points come as near as they can to where they should be.',
  inputs: [
    { name: 'layer', kinds: ['mesh', 'cloud', 'voxels', 'cameras', 'curves'], label: 'Layer', help: 'What to move.' },
  ],
  parameters: [
    {
      name: 'from',
      label: 'From',
      help: 'The points where they are now.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      isRequired: true,
    },
    {
      name: 'to',
      label: 'To',
      help: 'Where each should be, in the same order.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
      isRequired: true,
    },
    {
      name: 'scale',
      label: 'Scale too',
      help: 'Also find the best scale, as a model from photos needs.',
      type: 'switch',
    },
  ],
  output: { suffix: 'aligned' },
  isCpuOnly: true,
  farPieces: 'exact',
  figures: { rms: 'length', residuals: 'length', scaleFactor: 'ratio' },
  example: 'meshwright align scan.ply -o placed.ply --from 0,0,0,1,0,0,0,1,0 --to 5,5,0,5,7,0,3,5,0 --scale',
  load: () => import('./align.ts'),
});
