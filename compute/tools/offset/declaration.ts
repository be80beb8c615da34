import { defineTool } from '../define-tool.ts';
import { fractionOfSize, SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';

export const offset = defineTool({
  name: 'offset',
  title: 'Offset',
  summary: "Moves a solid's surface outwards or inwards by a distance.",
  inputs: [SOLID_INPUT],
  parameters: [
    {
      name: 'distance',
      label: 'Distance',
      help: "In the model's units. Below zero it shrinks the solid.",
      type: 'number',
      placeholder: 'D',
      min: -Infinity,
      isRequired: true,
      suggest: fractionOfSize(0.02),
    },
    ...SOLID_PARAMETERS,
  ],
  output: solidOutput('offset'),
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume', addedVolume: 'volume' },
  example: 'meshwright offset tumour.nrrd -o margin.nrrd --distance 5',
  load: () => import('./offset.ts'),
});
