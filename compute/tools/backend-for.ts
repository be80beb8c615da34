import type { Model, ParameterValues } from '../geometry/layer.ts';
import type { BackendChoice } from '../gpu/device.ts';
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
