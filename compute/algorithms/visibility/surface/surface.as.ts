import { cells } from '../workspace.as.ts';

export { clear, settle } from '../workspace.as';
export { drawSurfels, drawTriangles } from './draw.as';
export { testOnSurfels, testOnTriangles } from './test.as';

export function beginDraw(cellBytes: usize): void {
  memory.fill(cells, 0, cellBytes);
}

/** Testing needs the points loaded. */
export function beginTest(): bool {
  return true;
}
