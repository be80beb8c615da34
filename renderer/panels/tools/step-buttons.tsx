import { Check, SquareTerminal } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { counted } from '../../../compute/core/wording.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import type { LayerRecord } from '../../../compute/geometry/layer-record.ts';
import type { ToolDeclaration } from '../../../compute/tools/declaration.ts';
import { commandText } from '../../../compute/tools/recipes/command-text.ts';
import { bridge } from '../../bridge.ts';
import { useDocument } from '../../document/document.ts';
import { dependentsOf } from '../../document/lineage.ts';
import { startTool } from '../../document/tool-actions.ts';
import { inputsOfStep } from './default-inputs.ts';
import { toolsAfter } from './suited-tools.ts';
import { stopEditingStep, useTools } from './tool-state.ts';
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

/** In the place of the tool's own button, once the user has asked to change a step. */
export function UpdateStep({ step, canRun }: { step: LayerRecord; canRun: boolean }): ReactElement {
  const later = dependentsOf(step, useDocument()).length;
  return (
    <>
      <button type="submit" className="primary" title={`Replaces ${step.name}`} disabled={!canRun}>
        Update this step{later > 0 && ` and ${counted(later, 'later layer')}`}
      </button>
      <button type="button" title="Leaves the step as it is now" onClick={stopEditingStep}>
        Done
      </button>
    </>
  );
}

/** Runs the form's settings on what the selected result was made from, where the main button would go on from it. */
export function TryAgain({
  tool,
  result,
  form,
}: {
  tool: ToolDeclaration;
  result: Layer;
  form: ToolFormState;
}): ReactElement | undefined {
  const { name } = tool.inputs[0];
  const source = inputsOfStep(result, useDocument().layers)[name];
  if (!source || tool.output?.isEdit || Object.values(form.inputs)[0] === source) return undefined;
  return (
    <button
      type="button"
      className="try-again"
      title={`Applies these settings to ${source.name}, which ${result.name} was made from`}
      onClick={() => void startTool(tool, { ...form.inputs, [name]: source }, form.values)}
    >
      Try again on {source.name}
    </button>
  );
}

export function NextTools({ result }: { result: Layer }): ReactElement | undefined {
  const tools = toolsAfter(result);
  if (tools.length === 0) return undefined;
  return (
    <nav className="next-tools" aria-label="Next steps">
      <span className="muted">Next</span>
      {tools.map(({ name, title, summary }) => (
        <button
          key={name}
          type="button"
          aria-label={`Next: ${title}`}
          title={summary}
          onClick={() => useTools.setState({ current: name })}
        >
          {title}
        </button>
      ))}
    </nav>
  );
}
