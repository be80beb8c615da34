import type { ReactElement } from 'react';
import { selectedLayer, useDocument } from '../document/document.ts';
import { FEATURES } from '../features/registry.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { useViewSettings, wipePairOf } from '../viewport/view-settings.ts';
import { Legend } from './legend.tsx';
import { PathBar } from './path-bar.tsx';
import { StartScreen } from './start-screen.tsx';
import { WipeSlider } from './wipe-slider.tsx';

function mountCanvas(host: HTMLDivElement): () => void {
  host.append(viewer.canvas);
  const observer = new ResizeObserver(() => viewer.resize(host.clientWidth, host.clientHeight));
  observer.observe(host);
  return () => observer.disconnect();
}

export function ViewportPanel(): ReactElement {
  const state = useDocument();
  const layer = selectedLayer(state);
  const pair = useViewSettings(({ isWiping }) => isWiping) ? wipePairOf(state) : undefined;
  return (
    <div className="viewport">
      <div className="canvas-host" ref={mountCanvas} />
      {state.layers.length === 0 ? (
        <StartScreen />
      ) : (
        <p className="hint muted">Drag to orbit · right-drag to pan · scroll to zoom</p>
      )}
      {FEATURES.map(([key, { ViewportOverlay }]) => ViewportOverlay && <ViewportOverlay key={key} />)}
      <PathBar />
      {pair && <WipeSlider {...pair} />}
      {layer && (layer.visible || pair) && <Legend layer={layer} />}
    </div>
  );
}
