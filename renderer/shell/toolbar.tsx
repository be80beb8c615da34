import {
  Download,
  FolderOpen,
  Grid3x3,
  type LucideIcon,
  Redo2,
  Save,
  Scan,
  SquareSplitHorizontal,
  Undo2,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { runsOnGpu } from '../../compute/gpu/device.ts';
import { COMMANDS, type CommandId } from '../../electron/contract/commands.ts';
import { useDocument } from '../document/document.ts';
import { useComputeSettings } from '../jobs/settings.ts';
import { useViewSettings } from '../viewport/view-settings.ts';
import { actionsFor, runCommand } from './commands.ts';

const BUTTONS: [CommandId, string, LucideIcon][] = [
  ['open', 'Open', FolderOpen],
  ['save', 'Save', Save],
  ['exportLayer', 'Export', Download],
  ['undo', 'Undo', Undo2],
  ['redo', 'Redo', Redo2],
  ['fitAll', 'Fit', Scan],
  ['wireframe', 'Wireframe', Grid3x3],
  ['wipe', 'Before / after', SquareSplitHorizontal],
];

export function Toolbar(): ReactElement {
  const state = useDocument();
  const actions = actionsFor(state);
  const { hasWireframe, isWiping } = useViewSettings();
  const toggles: Partial<Record<CommandId, boolean>> = { wireframe: hasWireframe, wipe: isWiping };
  const steps: Partial<Record<CommandId, string>> = {
    undo: state.past.at(-1)?.label,
    redo: state.future.at(-1)?.label,
  };
  const tooltip = (id: CommandId): string => {
    const shortcut = COMMANDS[id].accelerator?.replace(
      'CmdOrCtrl',
      navigator.platform.startsWith('Mac') ? 'Cmd' : 'Ctrl',
    );
    return `${COMMANDS[id].label}${steps[id] ? `: ${steps[id]}` : ''} (${shortcut})`;
  };
  return (
    <header className="toolbar">
      {BUTTONS.map(([id, label, Icon]) => (
        <button
          key={id}
          type="button"
          className="quiet"
          title={tooltip(id)}
          aria-pressed={toggles[id] && actions[id] !== undefined}
          disabled={!actions[id]}
          onClick={() => runCommand(id)}
        >
          <Icon size={15} /> {label}
        </button>
      ))}
      <BackendStatus />
    </header>
  );
}

function BackendStatus(): ReactElement {
  const { backend, adapter } = useComputeSettings();
  const usesGpu = adapter && runsOnGpu(backend, adapter);
  const reason =
    backend === 'cpu' ? '' : adapter ? `, which is faster than ${adapter.name}` : ': no WebGPU adapter was found';
  return (
    <span className="backend-status">
      {adapter === undefined
        ? 'Looking for a GPU…'
        : usesGpu
          ? `Tools run on ${adapter.name}`
          : `Tools run on the CPU${reason}`}
    </span>
  );
}
