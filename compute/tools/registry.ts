import { UsageError } from '../core/errors.ts';
import type { ToolDeclaration } from './declaration.ts';

/** The tools' folders, as the picker and the help group and order them. */
const GROUPS: Record<string, string[]> = {
  Voxels: [
    'voxelize',
    'surface',
    'boolean',
    'carve',
    'drill',
    'sweep',
    'cut',
    'offset',
    'hollow',
    'thickness',
    'distance',
  ],
  Scans: ['threshold', 'grow', 'islands', 'morph', 'paint', 'labels'],
  Meshes: [
    'decimate',
    'bake',
    'compare',
    'section',
    'clean',
    'repair',
    'health',
    'smooth',
    'remesh',
    'split',
    'sample',
  ],
  Skeletons: ['skeleton', 'centre-line', 'straighten'],
  Views: ['isoptic', 'solid-angle', 'solid-angle-slice', 'camera-path', 'coverage'],
  Photos: ['occlusion', 'colorize', 'photos-of-point', 'place-cameras'],
  Clouds: ['crop', 'subsample', 'filter', 'denoise', 'ground', 'normals', 'register', 'reconstruct'],
  Terrain: ['raster', 'contours', 'volume', 'drape'],
  Edit: ['transform', 'align', 'reproject', 'select', 'merge', 'nearest'],
};

const DECLARATIONS = import.meta.glob<Record<string, unknown>>('./*/declaration.ts', { eager: true });

function declaredIn(folder: string): ToolDeclaration {
  const exported = Object.values(DECLARATIONS[`./${folder}/declaration.ts`]) as Partial<ToolDeclaration>[];
  return exported.find(({ name }) => name === folder) as ToolDeclaration;
}

export const TOOL_GROUPS = Object.entries(GROUPS).map(([title, folders]) => ({
  title,
  tools: folders.map(declaredIn),
}));

export const TOOLS: readonly ToolDeclaration[] = TOOL_GROUPS.flatMap(({ tools }) => tools);

export function toolNamed(name: string): ToolDeclaration {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) throw new UsageError(`there is no tool named ${name}`);
  return tool;
}
