import type { DockviewApi } from 'dockview-react';
import type { LayerKind } from '../../compute/geometry/layer.ts';
import { TOOLS } from '../../compute/tools/registry.ts';

let dock: DockviewApi | undefined;

export function attachDock(api: DockviewApi): void {
  dock = api;
  resetLayout();
}

export function resetLayout(): void {
  if (!dock) return;
  dock.clear();
  const beside = (referencePanel: string, direction: 'left' | 'right' | 'below' | 'within') => ({
    position: { referencePanel, direction },
  });
  dock.addPanel({ id: 'viewport', component: 'viewport', title: 'Viewport' });
  const layers = dock.addPanel({ id: 'layers', component: 'layers', title: 'Layers', ...beside('viewport', 'left') });
  const [firstTool] = TOOLS.map(({ name, title }, index) =>
    dock?.addPanel({
      id: name,
      component: 'tool',
      title,
      params: { tool: name },
      inactive: index > 0,
      ...(index === 0 ? beside('viewport', 'right') : beside(TOOLS[0].name, 'within')),
    }),
  );
  dock.addPanel({ id: 'properties', component: 'properties', title: 'Properties', ...beside('layers', 'below') });
  const jobs = dock.addPanel({ id: 'jobs', component: 'jobs', title: 'Jobs', ...beside(TOOLS[0].name, 'below') });
  layers.group.api.setSize({ width: 300, height: 230 });
  firstTool?.group.api.setSize({ width: 330 });
  jobs.group.api.setSize({ height: 260 });
}

/** Brings forward a tool that takes this kind of layer, unless one is in view already. */
export function showToolFor(kind: LayerKind): void {
  const panels = TOOLS.filter(({ inputs }) => inputs.some((input) => input.kinds.includes(kind))).flatMap(
    ({ name }) => dock?.getPanel(name) ?? [],
  );
  if (!panels.some(({ api }) => api.isVisible)) panels[0]?.api.setActive();
}
