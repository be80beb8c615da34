import type { LayerData } from '../../geometry/layer.ts';
import { defineTool } from '../define-tool.ts';
import { fractionOfSize, GIVE_MESH, RESOLUTION, SOLID_INPUT, solidOutput } from '../shared/solid-parameters.ts';

const POINT = { type: 'numbers', placeholder: 'X,Y,Z', isRequired: true } as const;

export const drill = defineTool({
  name: 'drill',
  title: 'Drill',
  summary: 'Removes a cylinder between two points.',
  inputs: [{ ...SOLID_INPUT, solid: { masksScan: ({ mesh }) => !mesh } }],
  parameters: [
    {
      ...POINT,
      name: 'from',
      counts: [3],
      label: 'Entry',
      help: 'The middle of one end. On or near the surface, the hole starts outside, so that it opens fully where that slants.',
    },
    { ...POINT, name: 'to', counts: [3], label: 'Tip', help: "The middle of the hole's flat bottom." },
    {
      name: 'diameter',
      label: 'Diameter',
      help: "In the model's units.",
      type: 'length',
      placeholder: 'D',
      isRequired: true,
      suggest: fractionOfSize(0.05),
    },
    { name: 'through', label: 'Right through', help: 'Goes on past both points, out of the solid.', type: 'switch' },
    { ...GIVE_MESH, suggest: ({ kind }: LayerData) => kind === 'mesh' },
    RESOLUTION,
  ],
  output: solidOutput('drilled'),
  figures: { volume: 'volume', removedVolume: 'volume', depth: 'length' },
  isCpuOnly: true,
  example: 'meshwright drill bone.nrrd -o drilled.nrrd --from 10,20,45 --to 14,22,20 --diameter 3.5',
  load: () => import('./drill.ts'),
});
