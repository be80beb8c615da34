import { create } from 'zustand';
import type { Layer } from '../../compute/geometry/layer.ts';
import { type DocumentState, selectedLayer } from '../document/document.ts';
import { sourceMeshOf } from '../document/lineage.ts';
import type { MeshOptions } from './layer-object.ts';

/** How the view draws the document. These are not edits, so they are neither undone nor saved. */
export interface ViewSettings extends MeshOptions {
  /** It applies while the selected layer has a source, so it lasts from one try of a tool to the next. */
  isWiping: boolean;
  /** The divider's place, from 0 at the left to 1. */
  wipeAt: number;
}

export const useViewSettings = create<ViewSettings>(() => ({
  shading: 'textured',
  hasWireframe: false,
  isWiping: false,
  wipeAt: 0.5,
}));

export function toggleView(setting: 'hasWireframe' | 'isWiping'): void {
  useViewSettings.setState((settings) => ({ [setting]: !settings[setting] }));
}

export interface WipePair {
  before: Layer;
  after: Layer;
}

/** The selected layer and the mesh that it was made from. */
export function wipePairOf(state: DocumentState): WipePair | undefined {
  const after = selectedLayer(state);
  const before = after && sourceMeshOf(after, state.layers);
  return before && { before, after };
}
