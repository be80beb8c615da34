import { UsageError } from '../core/errors.ts';
import type { ToolDeclaration, ToolGroup } from './declaration.ts';
import { CAMERAS } from './groups/cameras.ts';
import { CARVING } from './groups/carving.ts';
import { CLOUDS } from './groups/clouds.ts';
import { EDITING } from './groups/editing.ts';
import { MESHES } from './groups/meshes.ts';
import { PHOTOS } from './groups/photos.ts';
import { SKELETONS } from './groups/skeletons.ts';
import { VIEWS } from './groups/views.ts';
import { VOXELIZING } from './groups/voxelizing.ts';

/** Groups of one title are shown as one. */
export const TOOL_GROUPS: readonly ToolGroup[] = [
  VOXELIZING,
  CARVING,
  MESHES,
  SKELETONS,
  VIEWS,
  PHOTOS,
  CAMERAS,
  CLOUDS,
  EDITING,
];

export const TOOLS: readonly ToolDeclaration[] = TOOL_GROUPS.flatMap(({ tools }) => tools);

export function toolNamed(name: string): ToolDeclaration {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool) throw new UsageError(`there is no tool named ${name}`);
  return tool;
}
