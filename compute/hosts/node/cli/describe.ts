// The commands info and convert.
import { printable, UsageError } from '../../../core/errors.ts';
import type { ReadOptions } from '../../../formats/format.ts';
import { kindsWrittenAs } from '../../../formats/write-model.ts';
import { summaryOfSystem } from '../../../geometry/coordinate-system.ts';
import { restated } from '../../../geometry/frame.ts';
import { KINDS } from '../../../geometry/kinds.ts';
import { type Model, reportOf, sizeInWords } from '../../../geometry/layer.ts';
import { openModel, openTiles, projectNamedBy } from '../open-model.ts';
import { checkNotJoinedInto } from '../own-outputs.ts';
import type { Summary } from '../write-result.ts';
import { type CommonOptions, readOptionsOf, runCommandJob, withCommandJob } from './command-job.ts';
import { printSummary } from './print.ts';

function infoOf(model: Model): Summary {
  return { ...reportOf(model.data), units: model.units, crs: summaryOfSystem(model.crs) };
}

export function describeFile(paths: string[], options: CommonOptions): Promise<void> {
  const project = paths.length === 1 && options.output === undefined ? projectNamedBy(paths[0]) : undefined;
  if (project && project.layer === undefined) return describeProject(project.path, options);
  return runCommandJob({ ...options, sources: paths }, async (job) => {
    checkNotJoinedInto(options.output, paths);
    const wanted = options.output === undefined ? undefined : kindsWrittenAs(options.output);
    const isIndexed = options.output === undefined || options.preview !== undefined;
    const reading: ReadOptions = { ...readOptionsOf(options), pointOrder: isIndexed ? undefined : 'source' };
    const read = await (paths.length > 1
      ? openTiles(job, paths, reading)
      : openModel(job, paths[0], wanted, { ...reading, output: options.output }));
    const model = restated(read, options);
    return { ...model, summary: infoOf(model) };
  });
}

async function describeProject(path: string, { memory, json, preview }: CommonOptions): Promise<void> {
  if (preview !== undefined) throw new UsageError(`a preview is of one layer; name it, as in ${path}#LAYER`);
  const { openProjectFile } = await import('../project-files.ts');
  const { layers, losses = [] } = await withCommandJob(memory, (job) => openProjectFile(job, path));
  const summary = { kind: 'project', layers: layers.map((layer) => ({ name: layer.name, ...infoOf(layer) })) };
  await printSummary(
    json ? summary : ({} as Summary),
    { figures: {}, frame: { units: 'unknown', up: 'z' } },
    losses,
    json,
  );
  for (const { name, data } of json ? [] : layers)
    process.stdout.write(`${printable(name)}: ${KINDS[data.kind].name} of ${sizeInWords(data)}\n`);
}
