import { UsageError } from '../core/errors.ts';
import type { ToolDeclaration } from './declaration.ts';

/** The tools' folders, by what people want to do. A tool may serve several ends; the manual lists it under the first. */
const GROUPS: Record<string, string[]> = {
  Convert: ['voxelize', 'surface', 'reconstruct', 'sample', 'normals', 'distance'],
  Simplify: ['decimate', 'remesh', 'bake', 'subsample'],
  'Clean up': ['repair', 'clean', 'smooth', 'denoise', 'crop', 'filter', 'select', 'split'],
  Segment: ['threshold', 'grow', 'islands', 'morph', 'paint', 'labels', 'crop', 'surface'],
  Shape: ['cut', 'hollow', 'boolean', 'offset', 'drill', 'carve', 'sweep'],
  Position: ['transform', 'register', 'align', 'reproject', 'merge'],
  Inspect: ['health', 'compare', 'section', 'thickness', 'nearest'],
  Trace: ['skeleton', 'centre-line', 'straighten'],
  Survey: ['ground', 'raster', 'contours', 'volume', 'drape', 'section', 'compare'],
  Photos: ['occlusion', 'colorize', 'photos-of-point', 'place-cameras'],
  Plan: ['isoptic', 'solid-angle', 'solid-angle-slice', 'camera-path', 'coverage'],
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

export const TOOLS: readonly ToolDeclaration[] = [...new Set(TOOL_GROUPS.flatMap(({ tools }) => tools))];

export function toolNamed(name: string): ToolDeclaration {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) throw new UsageError(`there is no tool named ${name}`);
  return tool;
}
