import type { ReactElement, ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { viewer } from './editor-viewer.ts';

/** Renders its children over the 3D view, so that a tool's handles there can share the state of its panel. */
export function OverView({ children }: { children: ReactNode }): ReactElement {
  return createPortal(children, viewer.overlayHost);
}
