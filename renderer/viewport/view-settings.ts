import { create } from 'zustand';
import type { Layer } from '../../compute/geometry/layer.ts';
import { type DocumentState, selectedLayer } from '../document/document.ts';
import { sourceOf } from '../document/lineage.ts';
import type { MeshOptions } from './layer-object.ts';
import { isScan } from './slices/sliced-layer.ts';
import { useViewStatus } from './view-status.ts';

/** How the view draws the document. A project keeps these, but they are not edits, and are not undone. */
export interface ViewSettings extends MeshOptions {
  isOrthographic: boolean;
  hasEyeDome: boolean;
  hasGrid: boolean;
  hasSections: boolean;
  /** For each axis: 1 cuts away what lies above its plane, -1 what lies below, and 0 nothing. */
  sectionSides: number[];
  /** Each plane's place, from 0 to 1 across the visible layers. */
  sectionsAt: number[];
  /** A plane keeps only a slab this thick, about its place. With 0 it keeps all on one side. */
  sectionThickness: number;
  /** These two apply while the selected layer has a source, so they last from one try of a tool to the next. */
  isWiping: boolean;
  isSideBySide: boolean;
  /** The divider's place, from 0 at the left to 1. */
  wipeAt: number;
  /** Whether the slice views are beside the 3D view. With `auto` they are there for a scan, but not for other grids. */
  slices: 'auto' | 'on' | 'off';
  /** The name of the slice view that takes most of the room; empty for none. */
  enlargedSlice: string;
  /** Of the masks in the slice views. */
  maskOpacity: number;
}

export const useViewSettings = create<ViewSettings>(() => ({
  shading: 'textured',
  hasWireframe: false,
  isOrthographic: false,
  hasEyeDome: true,
  hasGrid: false,
  hasSections: false,
  sectionSides: [1, 0, 0],
  sectionsAt: [0.5, 0.5, 0.5],
  sectionThickness: 0,
  isWiping: false,
  isSideBySide: false,
  wipeAt: 0.5,
  slices: 'auto',
  enlargedSlice: '',
  maskOpacity: 0.4,
}));

export type ViewSwitch = {
  [Name in keyof ViewSettings]: ViewSettings[Name] extends boolean ? Name : never;
}[keyof ViewSettings];

export function toggleView(setting: ViewSwitch): void {
  const isComparison = setting === 'isWiping' || setting === 'isSideBySide';
  useViewSettings.setState((settings) => ({
    ...(isComparison && { isWiping: false, isSideBySide: false }),
    [setting]: !settings[setting],
  }));
}

export interface WipePair {
  before: Layer;
  after: Layer;
}

/** The selected layer and the one that it was made from. */
export function wipePairOf(state: DocumentState): WipePair | undefined {
  const after = selectedLayer(state);
  const before = after && sourceOf(after, state.layers);
  return before && { before, after };
}

/** The same, or for a layer with no source, it and the nearest other in the list. A tool may name two others. */
export function sidePairOf(state: DocumentState): WipePair | undefined {
  const [left, right] =
    useViewStatus.getState().sideIds?.map((id) => state.layers.find((layer) => layer.id === id)) ?? [];
  if (left && right) return { before: left, after: right };
  const at = state.layers.findIndex(({ id }) => id === state.selectedId);
  const before = at < 0 ? undefined : (state.layers[at - 1] ?? state.layers[at + 1]);
  return wipePairOf(state) ?? (before && { before, after: state.layers[at] });
}

/** The two layers that the view is comparing, if any. */
export function comparedPairOf(state: DocumentState, { isWiping, isSideBySide }: ViewSettings): WipePair | undefined {
  if (isWiping) return wipePairOf(state);
  return isSideBySide ? sidePairOf(state) : undefined;
}

export function hasSliceViews(sliced: Layer | undefined, { slices }: ViewSettings): boolean {
  return sliced !== undefined && (slices === 'auto' ? isScan(sliced) : slices === 'on');
}
