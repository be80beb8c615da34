import { aboutFile, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { rounded } from '../../core/wording.ts';
import { colorOfResult } from '../../display/kinds.ts';
import type { PreviewItem } from '../../display/preview/render-preview.ts';
import type { ReportContent } from '../../display/report/report-page.ts';
import { expectedConvention, inConvention, type WantedConvention } from '../../formats/export-convention.ts';
import type { WriteOptions } from '../../formats/format.ts';
import { formatsThatWrite } from '../../formats/registry.ts';
import { kindsWrittenAs, writeModel } from '../../formats/write-model.ts';
import { unusedName } from '../../geometry/attribute.ts';
import { sizeOf } from '../../geometry/bounds.ts';
import { summaryOfSystem } from '../../geometry/coordinate-system.ts';
import { type Frame, frameOfModel, type Units, type UpAxis } from '../../geometry/frame.ts';
import { boundsOf, type LayerData, type Model } from '../../geometry/layer.ts';
import type { FactValue, Figures } from '../../geometry/report.ts';
import type { SideFiles } from '../../tools/declaration.ts';
import { type OutputOptions, withAtomicOutputs } from './atomic-outputs.ts';
import { recordOutputsInFolders } from './own-outputs.ts';
import { writeSideFiles } from './side-files.ts';
import { writeReport } from './write-report.ts';

/** A group of numbers appears only in JSON. */
export type Summary = Record<string, FactValue | object[] | Record<string, number | string | object | null>>;

export interface ResultOptions extends Omit<WriteOptions, keyof Frame> {
  output?: string;
  preview?: string;
  force?: boolean;
  toUnits?: Units;
  toUp?: UpAxis;
  keepCoordinates?: boolean;
  /** The files and folders that the result was made from. */
  sources?: readonly string[];
}

/** Its data is written to `--output`, and drawn in `--preview`. */
export interface CommandResult extends Model {
  summary: Summary;
  /** Those of the summary that a tool adds to the layer's own. */
  figures?: Figures;
  /** Written beside `--output`, each with its suffix. */
  extras?: { suffix: string; data: LayerData }[];
  sideFiles?: SideFiles[];
  colorBy?: string;
  /** Drawn in the preview too. */
  context?: LayerData[];
  /** Reports, by their paths. */
  pages?: Record<string, ReportContent>;
}

/** Returns the summary, with the bounds that were written. */
export async function writeResult(
  job: Job,
  result: CommandResult,
  options: ResultOptions,
  onTemporary?: OutputOptions['onTemporary'],
): Promise<Summary> {
  const { output, preview, force = false } = options;
  // Those of writing the other files are no part of a measurement.
  const warnings = [...job.warnings];
  const paths: string[] = [];
  const noteFile = (temporary: string, path: string): void => {
    onTemporary?.(temporary, path);
    paths.push(path);
  };
  const reported = await withAtomicOutputs({ overwrite: force, onTemporary: noteFile }, async (outputs) => {
    const write = async (data: LayerData, path: string): Promise<Model> => {
      const given = { ...frameOfModel(result), data };
      const model = await inConvention(job, given, conventionFor(given, path, options));
      await writeModel(job, model.data, outputs, path, { ...options, ...frameOfModel(model) });
      return model;
    };
    let { summary } = result;
    if (output !== undefined) {
      const written = await write(result.data, output);
      const taken: { name: string }[] = [];
      for (const { suffix, data } of result.extras ?? [])
        await write(data, pathOfExtra(output, fileSuffix(suffix, taken), data));
      if (written.data !== result.data) summary = { ...summary, ...reportConversion(job, written, options) };
    }
    for (const files of result.sideFiles ?? []) await writeSideFiles(job, files, outputs);
    if (preview !== undefined) {
      const { renderPreview } = await import('../../display/preview/render-preview.ts');
      const items: PreviewItem[] = [
        { data: result.data, colorBy: colorOfResult(result.data, result.colorBy) },
        ...(result.context ?? []).map((data) => ({ data })),
      ];
      const png = await renderPreview(job, items, result.up);
      await aboutFile(preview, async () => (await outputs.create(preview)).append(png));
    }
    for (const [path, page] of Object.entries(result.pages ?? {}))
      await writeReport(job, { ...page, warnings }, outputs, path);
    return summary;
  });
  await recordOutputsInFolders(paths, options.sources ?? []);
  return reported;
}

/** A model of unknown units is left as it is unless a flag asks, because its up axis is only a guess too. */
function conventionFor(
  model: Model,
  path: string,
  { toUnits, toUp, keepCoordinates }: ResultOptions,
): WantedConvention {
  if (toUnits && model.units === 'unknown')
    throw new UsageError('--to-units needs --units, because the input does not state its own');
  const usual = (model.units !== 'unknown' && !keepCoordinates && expectedConvention(model, path)) || model;
  return {
    units: toUnits ?? usual.units,
    up: toUp ?? usual.up,
    isForEveryAxis: toUnits !== undefined || usual !== model,
  };
}

function reportConversion(job: Job, { data, units, up, crs }: Model, { toUnits, toUp }: ResultOptions): Summary {
  const bounds = boundsOf(data);
  if (!bounds) return { units };
  if (!toUnits && !toUp) {
    const size = sizeOf(bounds).map((side) => rounded(side, 5));
    job.warn(
      `written ${size.join(' x ')} ${units} with ${up} up, as the format expects; --keep-coordinates prevents that`,
    );
  }
  return { ...bounds, size: sizeOf(bounds), units, up, crs: summaryOfSystem(crs) };
}

/** A further result of another kind gets that kind's usual extension. */
function pathOfExtra(output: string, suffix: string, { kind }: LayerData): string {
  const extension = kindsWrittenAs(output).includes(kind) ? '$&' : `.${formatsThatWrite(kind)[0].extension}`;
  return output.replace(/(\.nii|\.copc)?\.[^.]*$/i, `-${suffix}${extension}`);
}

/** A part's or a label's name may be anything, and two may differ only in what a file's name cannot hold or tell apart. */
function fileSuffix(suffix: string, taken: { name: string }[]): string {
  const safe = suffix.replace(/[^\p{L}\p{N}.+-]+/gu, '_').slice(0, 60);
  const free = unusedName(safe.toLowerCase(), taken);
  taken.push({ name: free });
  return safe + free.slice(safe.toLowerCase().length);
}
