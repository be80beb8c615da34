import { defineTool } from '../define-tool.ts';
import { MASK_FIGURES, MASK_INPUT } from '../shared/scans.ts';

export const morph = defineTool({
  name: 'morph',
  title: 'Open, close or fill',
  summary: "Takes a mask's spurs and thin bridges away, or fills its gaps or its cavities.",
  inputs: [MASK_INPUT],
  parameters: [
    {
      name: 'operation',
      label: 'Operation',
      help: 'Closing fills the gaps that a ball cannot enter. Opening removes the parts that it does not fit in. Filling takes in every sealed cavity.',
      type: 'choice',
      choices: { close: 'Close', open: 'Open', fill: 'Fill' },
      default: 'close',
    },
    {
      name: 'radius',
      label: 'Radius',
      help: "Of the ball, in the mask's units. Without it, a voxel's longest side.",
      type: 'length',
      placeholder: 'R',
      appliesWhen: ({ operation }) => operation !== 'fill',
    },
  ],
  output: { kind: 'voxels', suffix: 'morphed' },
  figures: MASK_FIGURES,
  isCpuOnly: true,
  example: 'meshwright morph bone.nrrd -o closed.nrrd --operation close --radius 2',
  load: () => import('./morph.ts'),
});
