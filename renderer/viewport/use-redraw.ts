import { useEffect, useReducer } from 'react';
import { viewer } from './editor-viewer.ts';

/** Renders a component again with each frame of the view, for one that follows the camera. */
export function useRedraw(): void {
  const [, advance] = useReducer((count: number) => count + 1, 0);
  useEffect(() => viewer.onDraw(advance), []);
}
