// What the declarations of the voxel-editing tools share.

import { DEFAULT_RESOLUTION } from '../../algorithms/voxelize/grid-space.ts';
import { coordinate } from '../../core/wording.ts';
import { centreOf } from '../../geometry/bounds.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import type { Measures, Parameter, ToolDeclaration } from '../declaration.ts';
import { defineInput, defineParameter } from '../define-tool.ts';

export const SOLID_INPUT = defineInput({
  name: 'solid',
  kinds: ['voxels', 'mesh'],
  label: 'Solid',
  solid: {},
  help: 'A voxel grid, or a mesh to voxelize first.',
});

export const RESOLUTION = defineParameter({
  name: 'resolution',
  label: 'Resolution of a mesh',
  help: `Voxels along the longest side, where the solid is a mesh. Without it, ${DEFAULT_RESOLUTION}, or more for thin walls.`,
  type: 'integer',
  placeholder: 'N',
  min: 1,
  max: MAX_GRID_SIDE,
  panel: 'more',
});

export const GIVE_MESH = defineParameter({
  name: 'mesh',
  label: 'Give a mesh',
  help: 'Gives the result as a mesh instead of voxels.',
  type: 'switch',
});

export const SOLID_PARAMETERS = [GIVE_MESH, RESOLUTION] as const satisfies Parameter[];

export function solidOutput(suffix: string): NonNullable<ToolDeclaration['output']> {
  return { kind: 'voxels', kindFor: ({ mesh }) => (mesh ? 'mesh' : undefined), suffix };
}

/** Suggests a round length near a fraction of the input's longest side. */
export function fractionOfSize(fraction: number): (input: LayerData, measures: Measures) => number {
  return (input, { longestSide }) => {
    const least = input.kind === 'voxels' ? 1.5 * Math.max(...input.voxelSize) : 0;
    return Number(Math.max(least, fraction * longestSide).toPrecision(1)) || 1;
  };
}

export function middleOf(_: LayerData, { bounds }: Measures): number[] {
  return centreOf(bounds).map((value) => Number(coordinate(value)));
}

export const SKELETON_RESOLUTION = defineParameter({
  name: 'resolution',
  label: 'Resolution',
  help: "Voxels along the longest side. If it is left out, a grid's own, and for a mesh what its thin parts and gaps need.",
  type: 'integer',
  placeholder: 'N',
  min: 1,
});
