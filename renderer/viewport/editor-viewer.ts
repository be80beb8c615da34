import { useDocument } from '../document/document.ts';
import { useViewSettings, wipePairOf } from './view-settings.ts';
import { Viewer } from './viewer.ts';

/** The editor's one view, which follows the document and the view settings. */
export const viewer = new Viewer();

function showDocument(): void {
  const state = useDocument.getState();
  const { shading, hasWireframe, isWiping, wipeAt } = useViewSettings.getState();
  const pair = isWiping ? wipePairOf(state) : undefined;
  viewer.show(
    state.layers,
    { shading, hasWireframe },
    pair && { leftIds: [pair.before.id], rightIds: [pair.after.id], dividerAt: wipeAt },
  );
}

useDocument.subscribe(({ id, layers, selectedId }, before) => {
  if (id !== before.id) useViewSettings.setState({ isWiping: false });
  const movesWipe = selectedId !== before.selectedId && useViewSettings.getState().isWiping;
  if (layers !== before.layers || movesWipe) showDocument();
});
useViewSettings.subscribe(showDocument);
