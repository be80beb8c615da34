import { defineTool } from '../define-tool.ts';

export const split = defineTool({
  name: 'split',
  title: 'Split',
  summary: 'Makes a layer or a file of each part of a mesh, with the name that a STEP, 3MF or glTF file gave it.',
  inputs: [{ name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to take apart.' }],
  parameters: [
    {
      name: 'by',
      label: 'Split by',
      help: 'What a part is. A mesh whose file lists no parts is split into bodies, each with its voids.',
      type: 'choice',
      choices: { part: "The file's parts", body: 'Connected bodies', material: 'Materials' },
      default: 'part',
    },
    {
      name: 'most',
      label: 'Most parts',
      help: 'If there are more, the smallest stay together in the last, which is named "rest".',
      type: 'integer',
      placeholder: 'N',
      min: 2,
      max: 10_000,
      default: 200,
    },
  ],
  output: { kind: 'mesh', suffix: 'split' },
  bytesPerTriangle: 150,
  isCpuOnly: true,
  farPieces: 'gathered',
  example: 'meshwright split assembly.step -o parts/assembly.stl',
  load: () => import('./split.ts'),
});
