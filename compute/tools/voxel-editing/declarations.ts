// What the declarations of the voxel-editing tools share.
import { coordinate } from '../../core/wording.ts';
import { centreOf, sizeOf } from '../../geometry/bounds.ts';
import { boundsOf, type LayerData } from '../../geometry/layer.ts';
import { MAX_GRID_SIDE } from '../../geometry/voxel-grid.ts';
import type { Parameter, ToolDeclaration, ToolInput } from '../declaration.ts';

export const MESH_RESOLUTION = 256;
export const SMOOTHING_ROUNDS = 16;
/** A drain hole's usual diameter. */
export const DRAIN_PER_WALL = 1.5;
export const THICKNESS = 'thickness';

export const SOLID_INPUT: ToolInput = {
  name: 'solid',
  kinds: ['voxels', 'mesh'],
  label: 'Solid',
  solid: {},
  help: 'A voxel grid, or a mesh to voxelize first.',
};

export const RESOLUTION: Parameter = {
  name: 'resolution',
  label: 'Resolution of a mesh',
  help: `Voxels along the longest side, where the solid is a mesh. Without it, ${MESH_RESOLUTION}.`,
  type: 'integer',
  placeholder: 'N',
  min: 1,
  max: MAX_GRID_SIDE,
  panel: 'more',
};

export const SOLID_PARAMETERS: Parameter[] = [
  {
    name: 'mesh',
    label: 'Give a mesh',
    help: "Gives the result's smooth surface instead of its voxels.",
    type: 'switch',
  },
  RESOLUTION,
];

export function solidOutput(suffix: string): NonNullable<ToolDeclaration['output']> {
  return { kind: 'voxels', kindFor: ({ mesh }) => (mesh ? 'mesh' : undefined), suffix };
}

/** Suggests a round length near a share of the input's longest side. */
export function shareOfSize(share: number): (input: LayerData) => number {
  return (input) => {
    const bounds = boundsOf(input);
    const least = input.kind === 'voxels' ? 1.5 * Math.max(...input.voxelSize) : 0;
    return Number(Math.max(least, share * Math.max(...(bounds ? sizeOf(bounds) : [0]))).toPrecision(1)) || 1;
  };
}

export function middleOf(input: LayerData): number[] {
  const bounds = boundsOf(input);
  return bounds ? centreOf(bounds).map((value) => Number(coordinate(value))) : [0, 0, 0];
}
