import { colorOfResult } from '../display/kinds.ts';
import type { Layer, LayerData } from '../geometry/layer.ts';
import type { ToolDeclaration } from './declaration.ts';
import type { ToolResult } from './run-tool.ts';

/** How the layer of a run's result, or of the further result `extra`, was made, and how it is first drawn. */
export function recordOfResult(
  tool: ToolDeclaration,
  inputIds: Record<string, string>,
  { colorBy = tool.output?.colorBy, parameters, report }: ToolResult,
  data: LayerData,
  extra?: string,
  source?: Layer,
): Pick<Layer, 'made' | 'colorBy' | 'style'> {
  // A mask keeps its colour through its edits.
  const color = source?.data.kind === data.kind ? source.style?.color : undefined;
  return {
    colorBy: colorOfResult(data, colorBy ?? (tool.output?.isEdit ? source?.colorBy : undefined)),
    style: tool.output?.style ?? (color ? { color } : undefined),
    made: {
      type: 'tool',
      tool: tool.name,
      inputs: inputIds,
      parameters,
      // The report's facts are about the main result.
      report: extra === undefined ? report : { ...report, facts: {} },
      extra,
    },
  };
}
