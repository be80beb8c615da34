import { defineTool } from '../define-tool.ts';
import { fractionOfSize, middleOf, SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';

/** Between two strokes. */
export const LIFT = [0, 0, 0, 0];

export const carve = defineTool({
  name: 'carve',
  title: 'Carve',
  summary: 'Removes what a ball touches along its strokes.',
  inputs: [{ ...SOLID_INPUT, solid: { masksScan: ({ mesh }) => !mesh } }],
  parameters: [
    {
      name: 'strokes',
      label: 'Strokes',
      help: 'The x, y, z and radius of each place of the ball. It moves straight from one to the next; a radius of 0 lifts it.',
      type: 'numbers',
      placeholder: 'X,Y,Z,R,...',
      isRequired: true,
      suggest: (input, measures) => [...middleOf(input, measures), fractionOfSize(0.2)(input, measures)],
    },
    ...SOLID_PARAMETERS,
  ],
  output: solidOutput('carved'),
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume' },
  example: 'meshwright carve bone.nrrd -o carved.nrrd --strokes 10,20,30,2.5,18,20,30,2.5',
  load: () => import('./carve.ts'),
});
