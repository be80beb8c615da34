import type { Bounds } from '../../compute/geometry/bounds.ts';
import { frameOfModel, UNKNOWN_FRAME } from '../../compute/geometry/frame.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { motionIntoFrame } from '../../compute/geometry/motion/conventions.ts';
import { selectedLayer, useDocument } from '../document/document.ts';
import { FloorGrid } from './floor-grid.ts';
import type { Comparison } from './panes.ts';
import { sectionPlanes, sectionsKept } from './section-planes.ts';
import { isInSameSpace, isScan, straighteningOf } from './slices/sliced-layer.ts';
import { projectFrameOf, viewpointIn } from './view-frames.ts';
import { comparedPairOf, useViewSettings, type ViewSettings } from './view-settings.ts';
import { useViewStatus } from './view-status.ts';
import { Viewer } from './viewer.ts';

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

/** The document's layers, with those hidden that do not lie in the selected one's space. */
function layersInView(): Layer[] {
  const state = useDocument.getState();
  const selected = selectedLayer(state);
  return state.layers.map((layer) => (isInSameSpace(layer, selected, state) ? layer : { ...layer, visible: false }));
}

function showDocument(): void {
  const settings = useViewSettings.getState();
  const { shading, hasWireframe } = settings;
  viewer.orbit.isOrthographic = settings.isOrthographic;
  viewer.painter.hasEyeDome = settings.hasEyeDome;
  const layers = layersInView();
  const { previews, flight } = useViewStatus.getState();
  const scene = flight?.path.scene;
  const others = layers.filter(({ id }) => !scene?.some((shown) => shown.id === id));
  viewer.show(
    scene ? [...others.map((layer) => ({ ...layer, visible: false })), ...scene] : [...layers, ...previews],
    { shading, hasWireframe },
    comparisonOf(settings),
  );
}

let sectioned: { documentId: string; bounds: Bounds } | undefined;

viewer.onDraw(() => {
  const { bounds } = viewer;
  const { hasSections, sectionsAt } = useViewSettings.getState();
  const documentId = useDocument.getState().id;
  if (bounds && !viewer.objects.isBusy) {
    if (
      hasSections &&
      sectioned?.documentId === documentId &&
      JSON.stringify(sectioned.bounds) !== JSON.stringify(bounds)
    )
      useViewSettings.setState({ sectionsAt: sectionsKept(sectionsAt, sectioned.bounds, bounds) });
    sectioned = { documentId, bounds };
  }
  const settings = useViewSettings.getState();
  viewer.painter.sectionPlanes = settings.hasSections && bounds ? sectionPlanes(settings, bounds) : [];
  grid.place(settings.hasGrid ? bounds : undefined, viewer.viewpoint.up);
});

useDocument.subscribe((state, before) => {
  const { id, layers, selectedId } = state;
  const [space, lastSpace] = [state, before].map((one) => straighteningOf(selectedLayer(one), one)?.id);
  const { isWiping, isSideBySide } = useViewSettings.getState();
  if (id !== before.id) useViewSettings.setState({ isWiping: false, isSideBySide: false });
  const last = id === before.id ? viewer.sharedFrame : UNKNOWN_FRAME;
  const selected = layers.find((layer) => layer.id === selectedId && layer.units !== 'unknown');
  viewer.sharedFrame = frameOfModel(selected ?? (last.units === 'unknown' ? projectFrameOf(layers) : last));
  const isConverted = motionIntoFrame(last, viewer.sharedFrame) !== undefined;
  // Where the selected layer was only relabelled, it is the others that move.
  if (isConverted && selectedId !== before.selectedId)
    viewer.setViewpoint(viewpointIn(viewer.viewpoint, last, viewer.sharedFrame));
  if (
    isConverted ||
    space !== lastSpace ||
    layers !== before.layers ||
    (selectedId !== before.selectedId && (isWiping || isSideBySide))
  )
    showDocument();
  // A scan shows its slices only while it is selected.
  else if (selectedId !== before.selectedId && layers.some(isScan)) viewer.invalidate();
  if (id !== before.id || space !== lastSpace) useViewStatus.setState({ crosshair: undefined });
  if (id === before.id && space !== lastSpace)
    viewer.fit(
      layersInView().filter(({ visible }) => visible),
      true,
    );
});
useViewSettings.subscribe(showDocument);
useViewStatus.subscribe(({ previews, flight, crosshair }, before) => {
  if (previews !== before.previews || flight?.path.scene !== before.flight?.path.scene) showDocument();
  else if (crosshair !== before.crosshair && isScan(selectedLayer(useDocument.getState()))) viewer.invalidate();
});
showDocument();
