import { defineTool } from '../define-tool.ts';
import { SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';
import { STROKES } from '../shared/strokes.ts';

export const carve = defineTool({
  name: 'carve',
  title: 'Carve',
  summary: 'Removes what a ball touches along its strokes.',
  inputs: [{ ...SOLID_INPUT, solid: { masksScan: ({ mesh }) => !mesh } }],
  parameters: [STROKES, ...SOLID_PARAMETERS],
  output: solidOutput('carved'),
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume' },
  example: 'meshwright carve bone.nrrd -o carved.nrrd --strokes 10,20,30,2.5,18,20,30,2.5',
  load: () => import('./carve.ts'),
});
