import { aboutFile, UsageError } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { listed } from '../core/wording.ts';
import { KINDS } from '../geometry/kinds.ts';
import type { LayerData, LayerKind } from '../geometry/layer.ts';
import type { Format, WriteOptions, Writer } from './format.ts';
import { writePrj } from './georeference/prj-file.ts';
import type { Outputs } from './io/files.ts';
import { extensionsOf, FORMATS, formatsThatWrite } from './registry.ts';

function isNamedAs(format: Format, path: string): boolean {
  return extensionsOf(format).some((extension) => path.toLowerCase().endsWith(`.${extension}`));
}

export function kindsWrittenAs(path: string): LayerKind[] {
  return FORMATS.filter((format) => isNamedAs(format, path)).flatMap(
    ({ writers }) => Object.keys(writers) as LayerKind[],
  );
}

/** The format that `path` names. Call it before long work, to refuse a wrong name at once. */
export function outputFormat(kind: LayerKind, path: string): Format {
  const formats = formatsThatWrite(kind);
  const format = formats.find((candidate) => isNamedAs(candidate, path));
  if (format) return format;
  const extensions = formats.map(({ extension }) => `.${extension}`);
  throw new UsageError(`${path}: ${KINDS[kind].name} is written as ${listed(extensions, 'or')}`);
}

export function writeModel(
  job: Job,
  data: LayerData,
  outputs: Outputs,
  path: string,
  options: WriteOptions = {},
): Promise<void> {
  return aboutFile(path, async () => {
    const format = outputFormat(data.kind, path);
    if (options.compress && !format.canCompress) job.warn(`${format.name} is written without compression; GLB has it`);
    const write = (await format.writers[data.kind]?.()) as Writer<LayerData>;
    await write(job, data, { ...options, path, outputs, sink: await outputs.create(path) });
    if (!format.holdsCrsOf?.includes(data.kind))
      await writePrj(outputs, path, options.crs, (name) => kindsWrittenAs(name).length > 0);
  });
}
