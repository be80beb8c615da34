import type { Area } from './offscreen.ts';

/** Two sets of layers, each drawn alone on its side: of a divider across one view, or in two linked views. */
export interface Comparison {
  leftIds: string[];
  rightIds: string[];
  /** From 0 at the left edge to 1. Absent for two views side by side. */
  dividerAt?: number;
}

export interface Pane extends Area {
  /** Absent where it shows every visible layer. */
  layerIds?: string[];
}

/** Sizes are in device pixels. All the panes have one shape, so that they can share a camera. */
export function panesOf(width: number, height: number, comparison?: Comparison): Pane[] {
  const strip = (left: number, right: number): Area['viewport'] => [left, 0, right - left, height];
  if (!comparison) return [{ viewport: strip(0, width), scissor: strip(0, width) }];
  const { leftIds, rightIds, dividerAt } = comparison;
  const half = Math.floor(width / 2);
  const divider = dividerAt === undefined ? half : Math.round(dividerAt * width);
  const views = dividerAt === undefined ? [strip(0, half), strip(half, 2 * half)] : [strip(0, width), strip(0, width)];
  return [
    { viewport: views[0], scissor: strip(0, divider), layerIds: leftIds },
    { viewport: views[1], scissor: strip(divider, width), layerIds: rightIds },
  ].filter(({ scissor }) => scissor[2] > 0);
}
