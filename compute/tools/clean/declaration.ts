import type { ToolDeclaration } from '../declaration.ts';

export const clean: ToolDeclaration = {
  name: 'clean',
  title: 'Clean',
  summary: 'Welds cracks, drops bad faces and specks, turns faces outwards and fills small holes.',
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to repair.' }],
  parameters: [
    {
      name: 'weld',
      label: 'Weld',
      help: 'Which vertices are joined when they are within the tolerance. Equal positions always are.',
      type: 'choice',
      choices: { borders: 'Along borders', all: 'Everywhere', exact: 'Equal positions only' },
      default: 'borders',
    },
    {
      name: 'tolerance',
      label: 'Tolerance',
      help: "The farthest that welding moves a vertex. If left out, a millionth of the mesh's diagonal.",
      type: 'length',
      placeholder: 'D',
    },
    {
      name: 'minPart',
      label: 'Smallest part (%)',
      help: "Drops parts with less than this percentage of the largest part's area. 0 keeps all.",
      type: 'number',
      placeholder: 'PERCENT',
      max: 100,
      default: 0.01,
    },
    {
      name: 'maxHole',
      label: 'Largest hole',
      help: 'Fills holes of up to this many edges. 0 fills none.',
      type: 'integer',
      placeholder: 'N',
      max: 300,
      default: 32,
    },
    {
      name: 'orient',
      label: 'Orient faces',
      help: 'Turn faces to agree with their neighbours, and solids to face outwards.',
      type: 'switch',
      default: true,
    },
  ],
  output: { kind: 'mesh', suffix: 'clean' },
  isCpuOnly: true,
  example: 'meshwright clean part.stl -o sound.stl --max-hole 100',
  load: async () => (await import('./clean.ts')).cleanMesh,
};
