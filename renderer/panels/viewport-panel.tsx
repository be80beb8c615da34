import type { ReactElement } from 'react';
import { use } from 'react';
import { selectedLayer, useDocument } from '../document/document.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { isDrawnAsPlanes } from '../viewport/slices/scan-object.ts';
import { slicedLayerOf } from '../viewport/slices/sliced-layer.ts';
import { comparedPairOf, hasSliceViews, useViewSettings } from '../viewport/view-settings.ts';
import { useViewStatus } from '../viewport/view-status.ts';
import { Features } from './feature.ts';
import { Legend } from './legend.tsx';
import { PathBar } from './path-bar.tsx';
import { ScaleBar } from './scale-bar.tsx';
import { SectionControls } from './section-controls.tsx';
import { SliceViews } from './slices/slice-views.tsx';
import { ViewCube } from './view-cube.tsx';
import { WipeSlider } from './wipe-slider.tsx';

function mountCanvas(host: HTMLDivElement): () => void {
  host.append(viewer.canvas);
  host.after(viewer.overlayHost);
  const observer = new ResizeObserver(() => viewer.resize(host.clientWidth, host.clientHeight));
  observer.observe(host);
  return () => observer.disconnect();
}

export function ViewportPanel({ whenEmpty }: { whenEmpty: ReactElement }): ReactElement {
  const state = useDocument();
  const features = use(Features);
  const layer = selectedLayer(state);
  const settings = useViewSettings();
  const pair = comparedPairOf(state, settings);
  const sliced = slicedLayerOf(state);
  const isSliceToolOpen = useViewStatus(({ sliceDrag }) => sliceDrag?.radius !== undefined);
  const isEmpty = useViewStatus(({ previews }) => previews.length) + state.layers.length === 0;
  return (
    <div className="views">
      <div className="viewport">
        <div className="canvas-host" ref={mountCanvas} />
        {isEmpty ? (
          whenEmpty
        ) : (
          <>
            <p className="hint muted">Drag to orbit · right-drag to pan · scroll to zoom</p>
            <ViewCube isAnatomical={layer?.space !== undefined} />
            <ScaleBar units={layer?.units ?? 'unknown'} />
            {settings.hasSections && <SectionControls units={layer?.units ?? 'unknown'} />}
          </>
        )}
        {Object.entries(features).map(([key, { ViewportOverlay }]) => ViewportOverlay && <ViewportOverlay key={key} />)}
        <PathBar />
        {pair && <WipeSlider {...pair} isFixed={settings.isSideBySide} />}
        {layer && (layer.visible || pair) && !isDrawnAsPlanes(layer) && <Legend layer={layer} />}
      </div>
      {sliced && (isSliceToolOpen || hasSliceViews(sliced, settings)) && <SliceViews layer={sliced} />}
      {Object.entries(features).map(([key, { UnderViews }]) => UnderViews && <UnderViews key={key} />)}
    </div>
  );
}
