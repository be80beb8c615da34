import { Check, SquareTerminal } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted } from '../../../compute/core/wording.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { commandText } from '../../../compute/tools/recipes/command-text.ts';
import { bridge } from '../../bridge.ts';
import { useDocument } from '../../document/document.ts';
import { dependentsOf } from '../../document/lineage.ts';
import { rerunLayer } from '../../document/rerun.ts';
import { useTools } from './tool-state.ts';
import type { ToolFormState } from './use-tool-form.ts';

const SHELL = navigator.platform.startsWith('Win') ? 'powershell' : 'posix';

export function CopyCommand({
  tool,
  form: { inputs, values, obstacle },
}: {
  tool: ToolDeclaration;
  form: ToolFormState;
}): ReactElement {
  const [copied, setCopied] = useState('');
  const text = obstacle ? undefined : commandText(tool, inputs, values, SHELL);
  return (
    <button
      type="button"
      className="copy-command"
      aria-label="Copy as command"
      title={`Copy as command${text ? `: ${text.slice(0, 300)}` : ''}`}
      disabled={!text}
      onClick={() => text && void bridge.copyText(text).then(() => setCopied(text))}
    >
      {copied === text ? <Check size={15} /> : <SquareTerminal size={15} />}
    </button>
  );
}

/** Offered once the user has asked to change a step. */
export function UpdateResult({
  result,
  form: { values },
}: {
  result: Layer;
  form: ToolFormState;
}): ReactElement | undefined {
  const { layers } = useDocument();
  const isEditing = useTools(({ editedId }) => editedId === result.id);
  const later = dependentsOf(result, layers).length;
  if (!isEditing) return undefined;
  return (
    <button
      type="button"
      title="Replaces the result, where the main button would add another"
      onClick={() => void rerunLayer(result, values)}
    >
      Update this step{later > 0 && ` and ${counted(later, 'later layer')}`}
    </button>
  );
}
