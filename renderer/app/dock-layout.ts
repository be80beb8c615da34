import type { DockviewApi } from 'dockview-react';
import { useApp } from './app-state.ts';

let dock: DockviewApi | undefined;

export function attachDock(api: DockviewApi): void {
  dock = api;
  if (!restoreLayout(api)) resetLayout();
  api.onDidLayoutChange(() => useApp.setState({ layout: api.toJSON() }));
}

/** A layout that is damaged, or that lacks a panel, is given up. */
function restoreLayout(api: DockviewApi): boolean {
  const { layout } = useApp.getState();
  try {
    if (layout) api.fromJSON(layout);
  } catch {
    return false;
  }
  return ['viewport', 'layers', 'tools', 'properties', 'jobs'].every((id) => api.getPanel(id));
}

export function resetLayout(): void {
  if (!dock) return;
  dock.clear();
  const beside = (referencePanel: string, direction: 'left' | 'right' | 'below') => ({
    position: { referencePanel, direction },
  });
  dock.addPanel({ id: 'viewport', component: 'viewport', title: 'Viewport' });
  const layers = dock.addPanel({ id: 'layers', component: 'layers', title: 'Layers', ...beside('viewport', 'left') });
  const tools = dock.addPanel({ id: 'tools', component: 'tools', title: 'Tools', ...beside('viewport', 'right') });
  dock.addPanel({ id: 'properties', component: 'properties', title: 'Properties', ...beside('layers', 'below') });
  const jobs = dock.addPanel({ id: 'jobs', component: 'jobs', title: 'Jobs', ...beside('tools', 'below') });
  layers.group.api.setSize({ width: 300, height: Math.round(0.36 * dock.height) });
  tools.group.api.setSize({ width: 330 });
  jobs.group.api.setSize({ height: Math.max(90, Math.round(0.14 * dock.height)) });
}
