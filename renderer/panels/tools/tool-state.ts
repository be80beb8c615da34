import { create } from 'zustand';
import type { ReportUnits } from '../../../compute/display/fact-text.ts';
import type { Layer, LayerKind } from '../../../compute/geometry/layer.ts';
import type { Plot } from '../../../compute/geometry/plot.ts';
import type { Report } from '../../../compute/geometry/report.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { TOOLS, toolNamed } from '../../../compute/tools/registry.ts';
import { threshold } from '../../../compute/tools/threshold/declaration.ts';
import { useDocument } from '../../document/document.ts';
import { isScan } from '../../viewport/slices/sliced-layer.ts';
import type { Entry } from './entries.ts';

const FIRST_TOOLS: Record<LayerKind, string> = {
  mesh: 'voxelize',
  voxels: 'surface',
  cloud: 'denoise',
  cameras: 'occlusion',
  curves: 'centre-line',
  raster: 'contours',
};

export interface Answer {
  facts: Report;
  plots?: Plot[];
  units: ReportUnits;
}

/** What the user has set in one tool's form. */
export interface FormEntries {
  entries?: Record<string, Entry>;
  alternative?: string;
  /** Input layers by the input's name. They hold until the selection changes. */
  picked?: { selectedId: string | undefined; ids: Record<string, string> };
  /** The further layers of each repeated input. */
  furtherIds?: Record<string, string[]>;
  /** From the last run of a tool that makes no layer. */
  answer?: Answer;
}

interface ToolsState {
  current: string;
  /** The shelf of the picker that was opened last. A tool may be on two. */
  shelf?: string;
  forms: Record<string, FormEntries | undefined>;
  /** The layer whose step the user has asked to change. It holds until another layer or tool is chosen. */
  editedId?: string;
}

/** The Tools panel's state. It is kept outside the forms, so that entries outlast a visit to another tool. */
export const useTools = create<ToolsState>(() => ({
  current: TOOLS[0].name,
  forms: {},
}));

export function stopEditingStep(): void {
  useTools.setState({ editedId: undefined });
}

useDocument.subscribe(({ id, selectedId }, before) => {
  // One project's points and lengths mean nothing in the next.
  if (id !== before.id) useTools.setState({ forms: {} });
  if (selectedId !== before.selectedId) stopEditingStep();
});
useTools.subscribe(({ current, editedId }, before) => {
  if (current !== before.current && editedId === before.editedId) stopEditingStep();
});

export function changeForm(tool: string, change: FormEntries): void {
  useTools.setState(({ forms }) => ({ forms: { ...forms, [tool]: { ...forms[tool], ...change } } }));
}

/** Picks a tool that takes this kind of layer, unless the present one does. One that was chosen since `toolBefore` need only accept it. */
export function showToolFor(layer: Layer, toolBefore: string): void {
  const { kind } = layer.data;
  const isMadeForIt = ({ inputs, isUnlisted }: ToolDeclaration): boolean =>
    !isUnlisted && inputs.some(({ kinds }) => kinds[0] === kind);
  const { current } = useTools.getState();
  if (current !== toolBefore && toolNamed(current).inputs[0].kinds.includes(kind)) return;
  if (isScan(layer)) useTools.setState({ current: threshold.name });
  else if (!isMadeForIt(toolNamed(current))) useTools.setState({ current: FIRST_TOOLS[kind] });
}
