import {
  Box,
  Columns2,
  Download,
  FolderOpen,
  Grid2x2,
  Grid3x3,
  Hexagon,
  type LucideIcon,
  Pipette,
  Redo2,
  Ruler,
  Save,
  Scan,
  Search,
  Slice,
  SquareSplitHorizontal,
  Undo2,
} from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { COMMANDS, type CommandId } from '../../electron/contract/commands.ts';
import { useDocument } from '../document/document.ts';
import { useViewSettings } from '../viewport/view-settings.ts';
import { useViewStatus } from '../viewport/view-status.ts';
import { actionsFor, runCommand, shortcutOf } from './commands.ts';

type Button = [CommandId, string, LucideIcon];

const GROUPS: Button[][] = [
  [
    ['open', 'Open', FolderOpen],
    ['save', 'Save', Save],
    ['exportLayer', 'Export', Download],
  ],
  [
    ['undo', 'Undo', Undo2],
    ['redo', 'Redo', Redo2],
  ],
  [
    ['fitAll', 'Fit', Scan],
    ['orthographic', 'Orthographic', Box],
    ['wireframe', 'Wireframe', Hexagon],
    ['grid', 'Grid', Grid3x3],
    ['sections', 'Section', Slice],
    ['slices', 'Slice views', Grid2x2],
    ['wipe', 'Before / after', SquareSplitHorizontal],
    ['sideBySide', 'Side by side', Columns2],
  ],
  [
    ['measure', 'Measure', Ruler],
    ['probe', 'Probe', Pipette],
    ['palette', 'Search', Search],
  ],
];

/** The others show their icon alone, to leave the toolbar room. */
const LABELLED: CommandId[] = ['open', 'save', 'exportLayer', 'undo', 'redo', 'fitAll', 'measure', 'probe', 'palette'];

export function Toolbar(): ReactElement {
  const state = useDocument();
  // The actions read these as well.
  useViewSettings();
  useViewStatus(({ isMeasuring }) => isMeasuring);
  useViewStatus(({ isProbing }) => isProbing);
  const actions = actionsFor(state);
  const steps: Partial<Record<CommandId, string>> = {
    undo: state.past.at(-1)?.label,
    redo: state.future.at(-1)?.label,
  };
  const buttonOf = ([id, label, Icon]: Button): ReactElement => (
    <button
      key={id}
      type="button"
      className="quiet"
      aria-label={label}
      title={`${COMMANDS[id].label}${steps[id] ? `: ${steps[id]}` : ''} (${shortcutOf(id)})`}
      aria-pressed={'isToggle' in COMMANDS[id] ? (actions[id]?.isOn ?? false) : undefined}
      data-repeats={id in steps || undefined}
      disabled={!actions[id]}
      onClick={() => runCommand(id)}
    >
      <Icon size={15} /> {LABELLED.includes(id) && label}
    </button>
  );
  return (
    <header className="toolbar">
      {GROUPS.map((buttons, index) => (
        <Fragment key={buttons[0][0]}>
          {index > 0 && <hr />}
          {buttons.map(buttonOf)}
        </Fragment>
      ))}
    </header>
  );
}
