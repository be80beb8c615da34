import { Plane, Vector3 } from 'three';
import { BACKGROUND, type Rgb } from '../../compute/display/colors.ts';
import type { Bounds } from '../../compute/geometry/bounds.ts';
import { frameOfModel, UNKNOWN_FRAME } from '../../compute/geometry/frame.ts';
import { motionIntoFrame } from '../../compute/geometry/motion/conventions.ts';
import { useDocument } from '../document/document.ts';
import { usePreferences } from '../shell/preferences.ts';
import { FloorGrid } from './floor-grid.ts';
import type { Comparison } from './panes.ts';
import { usePreviews } from './previews.ts';
import { projectFrameOf, viewpointIn } from './view-frames.ts';
import { comparedPairOf, useViewSettings, type ViewSettings } from './view-settings.ts';
import { Viewer } from './viewer.ts';

const LIGHT_BACKGROUND: Rgb = [226, 231, 238];

/** The editor's one view, which follows the document and the view settings. */
export const viewer = new Viewer();
const grid = new FloorGrid();
viewer.overlays.add(grid.object);

function comparisonOf(settings: ViewSettings): Comparison | undefined {
  const pair = comparedPairOf(useDocument.getState(), settings);
  return (
    pair && {
      leftIds: [pair.before.id],
      rightIds: [pair.after.id],
      dividerAt: settings.isWiping ? settings.wipeAt : undefined,
    }
  );
}

function sectionPlanes({ sectionSides, sectionsAt }: ViewSettings, { min, max }: Bounds): Plane[] {
  return sectionSides.flatMap((side, axis) => {
    const place = min[axis] + sectionsAt[axis] * (max[axis] - min[axis]);
    return side === 0 ? [] : [new Plane(new Vector3().setComponent(axis, -side), side * place)];
  });
}

function showDocument(): void {
  const settings = useViewSettings.getState();
  const { shading, hasWireframe } = settings;
  viewer.orbit.isOrthographic = settings.isOrthographic;
  viewer.painter.hasEyeDome = settings.hasEyeDome;
  viewer.painter.background = usePreferences.getState().theme === 'light' ? LIGHT_BACKGROUND : BACKGROUND;
  viewer.show(
    [...useDocument.getState().layers, ...usePreviews.getState().layers],
    { shading, hasWireframe },
    comparisonOf(settings),
  );
}

viewer.onFrame(() => {
  const settings = useViewSettings.getState();
  const { bounds } = viewer;
  viewer.painter.sectionPlanes = settings.hasSections && bounds ? sectionPlanes(settings, bounds) : [];
  grid.place(settings.hasGrid ? bounds : undefined, viewer.viewpoint.up);
});

useDocument.subscribe(({ id, layers, selectedId }, before) => {
  const { isWiping, isSideBySide } = useViewSettings.getState();
  if (id !== before.id) useViewSettings.setState({ isWiping: false, isSideBySide: false });
  const last = id === before.id ? viewer.sharedFrame : UNKNOWN_FRAME;
  const selected = layers.find((layer) => layer.id === selectedId && layer.units !== 'unknown');
  viewer.sharedFrame = frameOfModel(selected ?? (last.units === 'unknown' ? projectFrameOf(layers) : last));
  const isConverted = motionIntoFrame(last, viewer.sharedFrame) !== undefined;
  // Where the selected layer was only relabelled, it is the others that move.
  if (isConverted && selectedId !== before.selectedId)
    viewer.setViewpoint(viewpointIn(viewer.viewpoint, last, viewer.sharedFrame));
  if (isConverted || layers !== before.layers || (selectedId !== before.selectedId && (isWiping || isSideBySide)))
    showDocument();
});
for (const store of [useViewSettings, usePreviews]) store.subscribe(showDocument);
usePreferences.subscribe(({ theme }, before) => theme !== before.theme && showDocument());
showDocument();
