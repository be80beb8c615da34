// Puts a run of a tool into words for its report. A report is handed on, so it names files but never their folders.
import { factText, isOfWork, labelOf, shortened } from '../display/fact-text.ts';
import { colorOfResult } from '../display/kinds.ts';
import type { PreviewItem } from '../display/preview/render-preview.ts';
import type { ReportContent, ReportSection, Rows } from '../display/report/report-page.ts';
import { fileNameOf } from '../formats/io/paths.ts';
import type { ReadModel } from '../formats/read-model.ts';
import { type Frame, frameOfModel } from '../geometry/frame.ts';
import { type LayerData, type Model, type ParameterValues, type RunRecord, sizeInWords } from '../geometry/layer.ts';
import type { Figures } from '../geometry/report.ts';
import type { ToolDeclaration } from './declaration.ts';
import { repeatedInputs } from './inputs.ts';
import { mapPaths } from './read-paths.ts';
import type { ToolResult } from './run-tool.ts';

export interface NamedInput {
  name: string;
  /** Absent for a layer that has been deleted. */
  data?: LayerData;
}

/** `steps` are those that made it. */
export type ReportedModel = Model & { name: string; steps: ReportSection[] };

/** A scan's path may name the patient. */
export function nameOfFile(path: string, { scan }: ReadModel): string {
  return scan?.name ?? fileNameOf(path.replace(/[/\\]+$/, ''));
}

/** The dimensions of a tool's figures, and of the lengths among its parameters. */
export function figuresOf({ parameters, figures }: ToolDeclaration): Figures {
  const lengths = parameters.flatMap(({ name, type }) => (type === 'length' ? [[name, type] as const] : []));
  return { ...Object.fromEntries(lengths), ...figures };
}

export function sectionOf(
  tool: ToolDeclaration,
  inputs: Record<string, NamedInput>,
  { parameters, report, frame }: { parameters: ParameterValues; report: RunRecord; frame: Frame },
): ReportSection {
  const units = { figures: figuresOf(tool), frame };
  const values = mapPaths(tool.name, parameters, (path) => fileNameOf(path.replace(/[/\\]+$/, '')));
  return {
    title: tool.title,
    summary: tool.summary,
    figures: Object.entries(report.facts)
      .filter(([name]) => !isOfWork(name))
      .map(([name, value]) => [labelOf(name), factText(name, shortened(value), units)]),
    plots: report.plots ?? [],
    inputs: tool.inputs.flatMap(
      ({ name: key, label }): Rows =>
        repeatedInputs(inputs, key).map(({ name, data }) => [label, data ? `${name} (${sizeInWords(data)})` : name]),
    ),
    settings: tool.parameters.flatMap((parameter): Rows => {
      const value = values[parameter.name];
      if (value === undefined || parameter.appliesWhen?.(parameters) === false) return [];
      const choice = parameter.type === 'choice' ? parameter.choices[String(value)] : undefined;
      return [[parameter.label, choice ?? factText(parameter.name, value, units)]];
    }),
    frame: frameOfModel(frame),
  };
}

/** A result with those of its further results that are shown. Curves say little alone, so they lie over their source. */
export function picturedOf(
  tool: ToolDeclaration,
  {
    data,
    colorBy = tool.output?.colorBy,
    extras = [],
    frame,
  }: Pick<ToolResult, 'data' | 'colorBy' | 'extras' | 'frame'>,
  source: Model | undefined,
): PreviewItem[] {
  const isUnder = data.kind === 'curves' && source?.units === frame.units && source.up === frame.up;
  return [
    ...(isUnder ? [source.data] : []),
    data,
    ...extras.filter(({ isShown }) => isShown).map((extra) => extra.data),
  ].map((shown) => ({ data: shown, colorBy: colorOfResult(shown, colorBy) }));
}

export function reportOfRun(
  tool: ToolDeclaration,
  inputs: Record<string, ReportedModel>,
  result: ToolResult,
): ReportContent {
  const source = inputs[tool.inputs[0].name];
  return {
    subject: source.name,
    sections: [...new Set(Object.values(inputs).flatMap(({ steps }) => steps)), sectionOf(tool, inputs, result)],
    pictured: picturedOf(tool, result, source),
    frame: result.frame,
  };
}
