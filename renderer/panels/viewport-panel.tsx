import type { ReactElement } from 'react';
import { selectedLayer, useDocument } from '../document/document.ts';
import { FEATURES } from '../features/registry.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { usePreviews } from '../viewport/previews.ts';
import { comparedPairOf, useViewSettings } from '../viewport/view-settings.ts';
import { Legend } from './legend.tsx';
import { PathBar } from './path-bar.tsx';
import { ScaleBar } from './scale-bar.tsx';
import { SectionControls } from './section-controls.tsx';
import { StartScreen } from './start-screen.tsx';
import { ViewCube } from './view-cube.tsx';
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
  const settings = useViewSettings();
  const pair = comparedPairOf(state, settings);
  const isEmpty = usePreviews().layers.length + state.layers.length === 0;
  return (
    <div className="viewport">
      <div className="canvas-host" ref={mountCanvas} />
      {isEmpty ? (
        <StartScreen />
      ) : (
        <>
          <p className="hint muted">Drag to orbit · right-drag to pan · scroll to zoom</p>
          <ViewCube />
          <ScaleBar units={layer?.units ?? 'unknown'} />
          <SectionControls />
        </>
      )}
      {FEATURES.map(([key, { ViewportOverlay }]) => ViewportOverlay && <ViewportOverlay key={key} />)}
      <PathBar />
      {pair && <WipeSlider {...pair} isFixed={settings.isSideBySide} />}
      {layer && (layer.visible || pair) && <Legend layer={layer} />}
    </div>
  );
}
