import { defineTool } from '../define-tool.ts';

export const normals = defineTool({
  name: 'normals',
  title: 'Normals',
  summary: "Estimates each point's normal from the plane that fits its nearest neighbours.",
  inputs: [
    {
      name: 'cloud',
      kinds: ['cloud'],
      label: 'Cloud',
      help: 'The points. New normals keep the side of any old ones, or else face the scanner, or else up.',
    },
    {
      name: 'cameras',
      kinds: ['cameras'],
      label: 'Face cameras',
      help: 'Turn each normal towards the nearest of these cameras.',
      isOptional: true,
    },
  ],
  parameters: [
    {
      name: 'neighbours',
      label: 'Neighbours',
      help: 'How many points each plane is fitted to, the point itself included. More smooth out noise, and round edges. More are taken where these lie along a line.',
      type: 'integer',
      placeholder: 'K',
      min: 3,
      max: 256,
      default: 16,
    },
    {
      name: 'towards',
      label: 'Face a point',
      help: "Turn the normals towards this place, such as the scanner's.",
      type: 'numbers',
      placeholder: 'X,Y,Z',
      counts: [3],
    },
  ],
  output: { kind: 'cloud', suffix: 'normals', colorBy: 'normal' },
  isCpuOnly: true,
  example: 'meshwright normals scan.ply -o oriented.ply --towards 0,0,1.6',
  load: () => import('./normals.ts'),
});
