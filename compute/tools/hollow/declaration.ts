import { defineTool } from '../define-tool.ts';
import { fractionOfSize, SOLID_INPUT, SOLID_PARAMETERS, solidOutput } from '../shared/solid-parameters.ts';

export const hollow = defineTool({
  name: 'hollow',
  title: 'Hollow',
  summary: 'Empties a solid but for a wall, and drills holes for it to drain through.',
  inputs: [SOLID_INPUT],
  parameters: [
    {
      name: 'wall',
      label: 'Wall',
      help: "The thickness that stays, in the model's units.",
      type: 'length',
      placeholder: 'T',
      isRequired: true,
      suggest: fractionOfSize(0.02),
    },
    {
      name: 'drains',
      label: 'Drain holes',
      help: 'Where each cavity gets holes, unless points are given.',
      type: 'choice',
      choices: { bottom: 'At its lowest point', both: 'There, and a vent at its highest', none: 'None' },
      default: 'bottom',
      appliesWhen: ({ drainAt }) => drainAt === undefined,
    },
    {
      name: 'drainAt',
      label: 'Holes at',
      help: 'Points on the surface. From each a hole goes to the nearest cavity.',
      type: 'numbers',
      placeholder: 'X,Y,Z,...',
    },
    {
      name: 'drainDiameter',
      label: 'Hole diameter',
      help: "In the model's units. Without it, one and a half times the wall.",
      type: 'length',
      placeholder: 'D',
      appliesWhen: ({ drains, drainAt }) => drains !== 'none' || drainAt !== undefined,
    },
    ...SOLID_PARAMETERS,
  ],
  output: solidOutput('hollow'),
  isCpuOnly: true,
  figures: { volume: 'volume', removedVolume: 'volume', drainsAt: 'position' },
  example: 'meshwright hollow figure.stl -o shell.stl --wall 2 --drain-diameter 3',
  load: () => import('./hollow.ts'),
});
