import type { Model, ParameterValues } from '../geometry/layer.ts';
import type { AdapterSummary, BackendChoice } from '../gpu/device.ts';
import type { ToolDeclaration } from './declaration.ts';

/** The user's choice, or `cpu` where this run has no use for a device. Every host asks, so that all give one result. */
export function backendFor(
  choice: BackendChoice,
  tool: ToolDeclaration,
  inputs: Record<string, Model>,
  parameters: ParameterValues,
): BackendChoice {
  const first = inputs[tool.inputs[0].name];
  return tool.isCpuOnly || (choice === 'auto' && first && tool.isQuickOnCpu?.(first.data, parameters)) ? 'cpu' : choice;
}

/** Whether a run that `backendFor` left to the user's choice is better off on the CPU path than on this adapter. */
export function passesOver(adapter: AdapterSummary | undefined, choice: BackendChoice, tool: ToolDeclaration): boolean {
  return choice === 'auto' && tool.isSlowOnSoftware === true && adapter?.kind !== 'hardware';
}
