import { defineTool } from '../define-tool.ts';
import { MASK_FIGURES, MASK_INPUT } from '../shared/scans.ts';

export const islands = defineTool({
  name: 'islands',
  title: 'Islands',
  summary: "Keeps or removes a mask's separate parts, by their size or by a point in them.",
  inputs: [MASK_INPUT],
  parameters: [
    {
      name: 'largest',
      label: 'Largest',
      help: 'How many of the largest islands to choose.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      default: 1,
    },
    {
      name: 'minVolume',
      label: 'Least volume',
      help: "Chooses the islands of at least this volume, in the mask's units.",
      type: 'number',
      placeholder: 'V',
    },
    {
      name: 'at',
      label: 'At',
      help: 'Chooses the island at each of these points.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
    },
    { name: 'remove', label: 'Remove them', help: 'Remove the chosen islands, and keep the rest.', type: 'switch' },
  ],
  alternatives: { label: 'Choose by', names: ['largest', 'minVolume', 'at'] },
  output: { kind: 'voxels', suffix: 'islands' },
  figures: MASK_FIGURES,
  isCpuOnly: true,
  example: 'meshwright islands bone.nrrd -o skull.nrrd --largest 1',
  load: () => import('./islands.ts'),
});
