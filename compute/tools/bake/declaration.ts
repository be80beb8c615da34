import { defineTool } from '../define-tool.ts';
import { TEXTURE_SIZE } from '../shared/texture-size.ts';

export const bake = defineTool({
  name: 'bake',
  title: 'Bake',
  summary: "Unwraps a light mesh, and bakes a dense one's colour, normals and ambient occlusion into its textures.",
  inputs: [
    { name: 'low', kinds: ['mesh'], label: 'Light mesh', help: 'The mesh that gets the textures.' },
    {
      name: 'high',
      kinds: ['mesh'],
      label: 'Dense mesh',
      help: 'The mesh that has the detail, in the same place.',
      isArgument: true,
    },
  ],
  parameters: [TEXTURE_SIZE],
  output: { kind: 'mesh', suffix: 'baked' },
  bytesPerTriangle: 220,
  farPieces: 'gathered',
  example: 'meshwright bake light.ply scan.ply -o model.glb --texture-size 2048',
  load: () => import('./bake.ts'),
  kernels: async () => (await import('../../algorithms/spatial/ray-caster.ts')).RAY_KERNELS,
});
