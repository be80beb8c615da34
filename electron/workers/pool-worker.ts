import { existsSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { measureSpacing } from '../../compute/algorithms/spatial/point-spacing.ts';
import { probe } from '../../compute/algorithms/spatial/probe.ts';
import { displayOf } from '../../compute/display/kinds.ts';
import { inConvention } from '../../compute/formats/export-convention.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { frameOfModel } from '../../compute/geometry/frame.ts';
import { measureExtent } from '../../compute/geometry/layer.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { nodePoolSize, nodeThreads } from '../../compute/hosts/node/node-threads.ts';
import { previewModel } from '../../compute/hosts/node/open-model.ts';
import { writeSideFiles } from '../../compute/hosts/node/side-files.ts';
import { writeReport } from '../../compute/hosts/node/write-report.ts';
import { type JobHandlers, serveJobs } from '../../compute/hosts/worker/serve-jobs.ts';
import { runTaskJob } from '../../compute/hosts/worker/task-jobs.ts';
import { runToolJob } from '../../compute/hosts/worker/tool-jobs.ts';
import { SAMPLES } from '../../resources/samples/catalogue.ts';
import { endpointOf } from '../jobs/port-endpoint.ts';
import { importLayers } from './import-layers.ts';

const handlers: JobHandlers = {
  import: (job, { path, tiles = [], tolerance, textureFolder, series }) =>
    importLayers(job, [path, ...tiles], { tolerance, textureFolder, series }),
  preview: async (job, { path, tiles }) => (await previewModel(job, tiles ? [path, ...tiles] : path)) ?? null,
  listSeries: async (job, { path, tiles = [] }) =>
    (await import('../../compute/formats/dicom/list-series.ts')).listSeries(job, nodeFiles, [path, ...tiles]),
  async sample(job, request) {
    const sample = SAMPLES.find(({ id }) => id === request.sample);
    if (!sample) throw new Error(`there is no sample named ${request.sample}`);
    return sample.generate(job);
  },
  async export(job, { model, path, options, convention = model }, listener) {
    const written = await inConvention(job, model, convention);
    // The save dialog asked only about this name, so files beside it are replaced only if it is.
    const outputOptions = {
      overwrite: existsSync(path),
      onTemporary: (temporary: string) => void listener.temporary(temporary),
    };
    await withAtomicOutputs(outputOptions, (outputs) =>
      writeModel(job, written.data, outputs, path, { ...options, ...frameOfModel(written) }),
    );
    return null;
  },
  open: async (job, { path, hints }) =>
    (await import('../../compute/hosts/node/project-files.ts')).openProjectFile(job, path, hints),
  async save(job, { project, path }, listener) {
    const { saveProjectFile } = await import('../../compute/hosts/node/project-files.ts');
    await saveProjectFile(job, project, path, (temporary) => void listener.temporary(temporary));
    return null;
  },
  display: async (job, { data, style }) => displayOf(data).copy?.(job, data, style) ?? {},
  measure: async (job, { data }) => ({
    ...(await measureExtent(job, data)),
    ...(data.kind === 'cloud' && { spacing: await measureSpacing(job.store, data) }),
  }),
  probe: async ({ store }, { data, at }) => (await probe(store, data, at)) ?? null,
  tool: (job, request) => runToolJob(job, request),
  batch: async (job, request, listener) => (await import('./batch-job.ts')).runBatchJob(job, request, listener),
  task: (job, call) => runTaskJob(job, nodeFiles, call),
  async report(job, { path, content }, listener) {
    const options = { overwrite: true, onTemporary: (temporary: string) => void listener.temporary(temporary) };
    await withAtomicOutputs(options, (outputs) => writeReport(job, content, outputs, path));
    return null;
  },
  async writeFiles(job, { path, files }, listener) {
    const options = { overwrite: false, onTemporary: (temporary: string) => void listener.temporary(temporary) };
    await withAtomicOutputs(options, (outputs) => writeSideFiles(job, { folder: path, files }, outputs));
    return null;
  },
};

try {
  // With every core busy, the editor's thread should still get one at once.
  setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
} catch {
  // The whole app was started at a lower priority still.
}

const storeFolder = process.argv[2];
const start = nodeThreads(storeFolder);
process.parentPort.on('message', ({ ports: [port] }) =>
  serveJobs(
    endpointOf(port),
    (scope) => new FileStore(storeFolder, scope),
    handlers,
    start && { size: nodePoolSize(), start },
  ),
);
