import { PATCH } from '../../display/categories.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { defineTool } from '../define-tool.ts';
import { TEXTURE_SIZE } from '../shared/texture-size.ts';

export const decimate = defineTool({
  name: 'decimate',
  title: 'Decimate',
  summary: 'Reduces a mesh to fewer triangles, keeping its shape, textures and colours.',
  inputs: [
    { name: 'mesh', kinds: ['mesh'], label: 'Mesh', help: 'The mesh to reduce. It may be open or non-manifold.' },
  ],
  parameters: [
    {
      name: 'ratio',
      label: 'Ratio',
      help: 'The share of the triangles to keep.',
      type: 'fraction',
      placeholder: 'R',
      default: 0.1,
    },
    {
      name: 'triangles',
      label: 'Triangles',
      help: 'The number of triangles to keep.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      suggest: (mesh) => Number(Math.ceil((mesh as MeshData).triangleCount / 10).toPrecision(2)),
    },
    {
      name: 'maxError',
      label: 'Largest error',
      help: "A proven bound on the two-sided Hausdorff distance, in the mesh's units.",
      type: 'length',
      placeholder: 'E',
      suggest: (_, { diagonal }) => Number((diagonal / 1000).toPrecision(1)) || 1,
    },
    {
      name: 'bake',
      label: 'Bake detail into textures',
      help: "Unwraps the result, and bakes the original's colour, normals and ambient occlusion on to it.",
      type: 'switch',
    },
    { ...TEXTURE_SIZE, appliesWhen: ({ bake }) => bake === true },
    {
      name: 'method',
      label: 'Method',
      help: 'Clustering is instant but rough: it keeps neither the topology nor an exact count.',
      type: 'choice',
      choices: { patches: 'Collapse edges', cluster: 'Cluster vertices' },
      default: 'patches',
    },
    {
      name: 'cost',
      label: 'Cost',
      help: 'How a collapse is costed: by distance from the original planes, or by the volume that it sweeps.',
      type: 'choice',
      choices: { quadric: 'Quadric', volume: 'Swept volume' },
      default: 'quadric',
    },
    {
      name: 'borders',
      label: 'Borders',
      help: 'Kept borders are simplified along their length. Locked ones keep every vertex, so tiles still meet.',
      type: 'choice',
      choices: { keep: 'Keep their shape', lock: 'Lock' },
      default: 'keep',
    },
    {
      name: 'sharpAngle',
      label: 'Keep edges over (°)',
      help: 'Edges that bend by more than this many degrees stay as edges.',
      type: 'number',
      placeholder: 'DEGREES',
      min: 1,
      max: 180,
    },
    {
      name: 'maxEdge',
      label: 'Longest edge',
      help: "No collapse makes an edge longer than this, in the mesh's units.",
      type: 'length',
      placeholder: 'L',
    },
    {
      name: 'shapeOnly',
      label: 'Shape only',
      help: 'Leaves out textures, materials, colours and normals, so that their seams hold nothing in place.',
      type: 'switch',
    },
    {
      name: 'levels',
      label: 'Levels of detail',
      help: 'Each further level has half the triangles, or twice the error, of the one before.',
      type: 'integer',
      placeholder: 'N',
      min: 1,
      max: 16,
      default: 1,
    },
    {
      name: 'showPatches',
      label: 'Show patches',
      help: 'Adds the attribute "patch": where each vertex was in the first cut.',
      type: 'switch',
    },
  ],
  alternatives: { label: 'Target', names: ['ratio', 'triangles', 'maxError'] },
  output: { kind: 'mesh', suffix: 'decimated', colorBy: PATCH },
  bytesPerTriangle: 160,
  isQuickOnCpu: (mesh, { bake, showPatches }) =>
    mesh.kind === 'mesh' && mesh.triangleCount <= 100_000 && !bake && !showPatches,
  farPieces: 'gathered',
  example: 'meshwright decimate scan.obj -o small.glb --triangles 50000',
  load: () => import('./decimate.ts'),
  kernels: async (gpu, parameters) =>
    (await import('../../algorithms/decimate/kernels.ts')).usualKernels(gpu, parameters),
});
