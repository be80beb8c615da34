import { Check, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { flushSync } from 'react-dom';
import { toolNamed } from '../../compute/tools/registry.ts';
import { COMMANDS } from '../../electron/contract/commands.ts';
import { selectLayer, showLayers, useDocument } from '../document/document.ts';
import { changeForm, useTools } from '../panels/tools/tool-state.ts';
import { pickInputs, setFormValues } from '../panels/tools/use-tool-form.ts';
import { viewer } from '../viewport/editor-viewer.ts';
import { runCommand } from './commands.ts';
import { type Guide, type GuideStep, guideOf, layerOfStep } from './guides.ts';

/** Opens a step's tool with its inputs and settings, and leaves the running to the user. */
function setUp({ tool: name, on, values = {} }: GuideStep): void {
  const tool = toolNamed(name);
  const inputs = on.flatMap((source) => layerOfStep(useDocument.getState().layers, source) ?? []);
  const ids = inputs.map(({ id }) => id);
  // The form that this replaces may reset its values as it goes, so it goes first.
  flushSync(() => {
    if (inputs[0] && !inputs[0].visible) showLayers([inputs[0]], true);
    if (ids.length > 0) selectLayer(ids[0]);
    useTools.setState({ current: name });
  });
  viewer.fit(inputs, true);
  const [first] = tool.inputs;
  if (first.isRepeated) changeForm(name, { furtherIds: { [first.name]: ids.slice(1) } });
  else pickInputs(tool, Object.fromEntries(ids.map((id, index) => [tool.inputs[index].name, id])));
  setFormValues(tool, values);
}

function finish({ steps, ending }: Guide): void {
  const { layers } = useDocument.getState();
  const result = ending.of ? layers.findLast(ending.of) : layerOfStep(layers, steps[steps.length - 1].tool);
  if (result) selectLayer(result.id);
  runCommand(ending.command);
}

/** Leads through the job of a sample. The layers say how far it has got, so undo steps back in it too. */
export function GuideBar(): ReactElement | undefined {
  const { id, layers } = useDocument();
  const current = useTools((state) => state.current);
  const [closedIn, setClosedIn] = useState('');
  const [prepared, setPrepared] = useState<{ step: GuideStep; id: string }>();
  const guide = guideOf(layers);
  if (!guide || closedIn === id) return undefined;
  const isDone = ({ tool }: GuideStep): boolean => layerOfStep(layers, tool) !== undefined;
  const step = guide.steps.find((other) => !isDone(other));
  const title = step && toolNamed(step.tool).title;
  const isReady = prepared?.id === id && prepared.step === step && current === step?.tool;
  const goOn = (): void => {
    if (step) setUp(step);
    else finish(guide);
    setPrepared(step && { step, id });
  };
  return (
    <section className="guide" aria-label="Guide">
      <ol>
        {guide.steps.map((other) => (
          <li key={other.tool} aria-current={other === step ? 'step' : undefined}>
            {isDone(other) && <Check size={12} aria-label="Done:" />}
            {toolNamed(other.tool).title}
          </li>
        ))}
      </ol>
      <p role="status">
        {(step ?? guide.ending).text} {isReady && <strong>Press {title} in the Tools panel.</strong>}
      </p>
      {!isReady && (
        <button type="button" className="primary" onClick={goOn}>
          {step ? `Go to ${title}` : COMMANDS[guide.ending.command].label}
        </button>
      )}
      <button type="button" className="icon" aria-label="Close the guide" onClick={() => setClosedIn(id)}>
        <X size={14} />
      </button>
    </section>
  );
}
