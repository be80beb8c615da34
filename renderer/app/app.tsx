import { DockviewDefaultTab, DockviewReact, type IDockviewPanelHeaderProps, themeDark } from 'dockview-react';
import { type ReactElement, useCallback, useState } from 'react';
import { type Feature, Features } from '../panels/feature.ts';
import { JobsPanel } from '../panels/jobs-panel.tsx';
import { LayersPanel } from '../panels/layers-panel.tsx';
import { PropertiesPanel } from '../panels/properties-panel.tsx';
import { ToolsPanel } from '../panels/tools/tools-panel.tsx';
import { ViewportPanel } from '../panels/viewport-panel.tsx';
import { useApp } from './app-state.ts';
import { attachDock } from './dock-layout.ts';
import { DropTarget } from './drop-target.tsx';
import { GuideBar } from './guide-bar.tsx';
import { StartScreen } from './start-screen.tsx';
import { StatusBar } from './status-bar.tsx';
import { Toolbar } from './toolbar.tsx';

const FEATURES = import.meta.glob<Feature>('../features/*/feature.tsx', { eager: true, import: 'feature' });

const PANELS = {
  viewport: () => <ViewportPanel whenEmpty={<StartScreen />} />,
  layers: LayersPanel,
  properties: PropertiesPanel,
  tools: ToolsPanel,
  jobs: JobsPanel,
};

/** Panels can be moved and resized but not closed, so none can be lost. */
function PanelTab(props: IDockviewPanelHeaderProps): ReactElement {
  return <DockviewDefaultTab {...props} hideClose />;
}

export function App(): ReactElement {
  const dialog = useApp((state) => state.dialog);
  // The page can start before its window has a size. Panels laid out then would all end up equally wide.
  const [hasRoom, setHasRoom] = useState(false);
  const waitForRoom = useCallback((host: HTMLElement) => {
    const observer = new ResizeObserver(() => host.clientWidth > 0 && host.clientHeight > 0 && setHasRoom(true));
    observer.observe(host);
    return () => observer.disconnect();
  }, []);
  return (
    <Features value={FEATURES}>
      <Toolbar />
      <GuideBar />
      <main className="dock" ref={waitForRoom}>
        {hasRoom && (
          <DockviewReact
            components={PANELS}
            defaultTabComponent={PanelTab}
            theme={themeDark}
            onReady={({ api }) => attachDock(api)}
          />
        )}
      </main>
      <StatusBar />
      {dialog?.element}
      <DropTarget />
    </Features>
  );
}
