import type { ReportContent, ReportSection } from '../../compute/display/report/report-page.ts';
import { fileNameOf } from '../../compute/formats/io/paths.ts';
import { frameOfModel } from '../../compute/geometry/frame.ts';
import type { Layer } from '../../compute/geometry/layer.ts';
import { isLayer, type LayerRecord, withAncestors } from '../../compute/geometry/layer-record.ts';
import type { ToolDeclaration } from '../../compute/tools/declaration.ts';
import { type NamedInput, picturedOf, sectionOf } from '../../compute/tools/report-section.ts';
import type { ToolResult } from '../../compute/tools/run-tool.ts';
import { bridge } from '../bridge.ts';
import { runJob } from '../jobs/jobs.ts';
import { useDocument } from './document.ts';
import { recordsOf } from './history.ts';
import { ancestryOf, toolOf } from './lineage.ts';
import { askTool } from './tool-actions.ts';

function namedInput(record: LayerRecord | undefined): NamedInput {
  if (!record) return { name: 'a deleted layer' };
  const { made, name } = record;
  const isOneFile = made.type === 'file' && !made.tiles && made.series === undefined;
  return { name: isOneFile ? fileNameOf(made.path) : name, data: isLayer(record) ? record.data : undefined };
}

/** The steps that led to these layers, in order. */
function sectionsBehind(layers: Layer[]): ReportSection[] {
  const records = recordsOf(useDocument.getState());
  return withAncestors(layers, records).flatMap((record) => {
    const { made } = record;
    const tool = toolOf(made);
    if (made.type !== 'tool' || !tool) return [];
    const inputs = Object.entries(made.inputs).map(([key, id]) => [
      key,
      namedInput(records.find((one) => one.id === id)),
    ]);
    return [sectionOf(tool, Object.fromEntries(inputs), { ...made, frame: record })];
  });
}

function subjectOf(layer: Layer): string {
  return (ancestryOf<LayerRecord>(layer, recordsOf(useDocument.getState())).at(-1) ?? layer).name;
}

function writeReport(path: string, content: ReportContent): Promise<boolean> {
  return runJob({ title: `Write ${fileNameOf(path)}`, request: { kind: 'report', path, content } });
}

/** The report of the step that made a layer, which is pictured as it is now coloured. */
export async function exportReport(layer: Layer): Promise<void> {
  const { made, data, colorBy } = layer;
  const tool = toolOf(made);
  const path = tool && (await bridge.chooseReportPath(layer.name));
  if (made.type !== 'tool' || !tool || !path) return;
  const { layers } = useDocument.getState();
  const runOf = ({ made: other }: Layer): string =>
    other.type === 'tool' ? JSON.stringify([other.tool, other.inputs, other.parameters]) : '';
  const extras = layers
    .filter((other) => other !== layer && other.visible && runOf(other) === runOf(layer))
    .map((other) => ({ suffix: other.name, data: other.data, isShown: true }));
  const frame = frameOfModel(layer);
  await writeReport(path, {
    subject: subjectOf(layer),
    sections: sectionsBehind([layer]),
    pictured: picturedOf(tool, { data, colorBy, extras, frame }, ancestryOf(layer, layers)[1]),
    frame,
  });
}

/** For a tool that makes no layer. It is asked again, so that the page shows its inputs as they are now. */
export async function exportAnswerReport(
  tool: ToolDeclaration,
  inputs: Record<string, Layer>,
  parameters: ToolResult['parameters'],
): Promise<void> {
  const [source] = Object.values(inputs);
  const path = await bridge.chooseReportPath(`${source.name} ${tool.name}`);
  if (!path) return;
  const named = Object.fromEntries(Object.entries(inputs).map(([key, layer]) => [key, namedInput(layer)]));
  const write = async (result: ToolResult): Promise<void> => {
    await writeReport(path, {
      subject: subjectOf(source),
      sections: [...sectionsBehind(Object.values(inputs)), sectionOf(tool, named, result)],
      pictured: picturedOf(tool, result, source),
      frame: result.frame,
    });
  };
  await askTool(tool, inputs, parameters, write, {});
}
