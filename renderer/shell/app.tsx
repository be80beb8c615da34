import { DockviewDefaultTab, DockviewReact, type IDockviewPanelHeaderProps, themeDark } from 'dockview-react';
import type { ReactElement } from 'react';
import { JobsPanel } from '../panels/jobs-panel.tsx';
import { LayersPanel } from '../panels/layers-panel.tsx';
import { PropertiesPanel } from '../panels/properties-panel.tsx';
import { ToolsPanel } from '../panels/tools/tools-panel.tsx';
import { ViewportPanel } from '../panels/viewport-panel.tsx';
import { attachDock } from './dock-layout.ts';
import { DropTarget } from './drop-target.tsx';
import { NoticeStack } from './notice-stack.tsx';
import { Toolbar } from './toolbar.tsx';

const PANELS = {
  viewport: ViewportPanel,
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
  return (
    <>
      <Toolbar />
      <main className="dock">
        <DockviewReact
          components={PANELS}
          defaultTabComponent={PanelTab}
          theme={themeDark}
          onReady={({ api }) => attachDock(api)}
        />
      </main>
      <NoticeStack />
      <DropTarget />
    </>
  );
}
