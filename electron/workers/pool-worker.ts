import { existsSync } from 'node:fs';
import { makeDisplayCopy } from '../../compute/display/display-copy.ts';
import { inConvention } from '../../compute/formats/export-convention.ts';
import { fileNameOf, stemOf } from '../../compute/formats/io/paths.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { openModel, openTiles } from '../../compute/hosts/node/open-model.ts';
import { writeSideFiles } from '../../compute/hosts/node/side-files.ts';
import { type JobHandlers, serveJobs } from '../../compute/hosts/worker/serve-jobs.ts';
import { runTaskJob, runToolJob } from '../../compute/hosts/worker/tool-jobs.ts';
import { SAMPLES } from '../../resources/samples/catalogue.ts';
import { endpointOf } from '../jobs/port-endpoint.ts';

const handlers: JobHandlers = {
  async import(job, { path, tiles }) {
    const { alsoHolds, ...model } = await (tiles ? openTiles(job, [path, ...tiles]) : openModel(job, path));
    const name = `${stemOf(path) || fileNameOf(path)}${tiles ? ` and ${tiles.length} more` : ''}`;
    const models = [{ ...model, name: model.data.kind === 'cameras' ? 'Cameras' : name }];
    if (!alsoHolds) return models;
    const { data, units, up } = await openModel(job, path, [alsoHolds]);
    return [...models, { data, units, up, name: `${name} points` }];
  },
  async sample(job, request) {
    const sample = SAMPLES.find(({ id }) => id === request.sample);
    if (!sample) throw new Error(`there is no sample named ${request.sample}`);
    return sample.generate(job);
  },
  async export(job, { model, path, options, convention = model }, listener) {
    const { data, units, up } = await inConvention(job, model, convention);
    // The save dialog asked only about this name, so files beside it are replaced only if it is.
    const outputOptions = {
      overwrite: existsSync(path),
      onTemporary: (temporary: string) => void listener.temporary(temporary),
    };
    await withAtomicOutputs(outputOptions, (outputs) =>
      writeModel(job, data, outputs, path, { ...options, units, up }),
    );
    return null;
  },
  async open(job, { path }) {
    const { openProject } = await import('../../compute/formats/project/open-project.ts');
    return openProject(job, nodeFiles, path);
  },
  async save(job, { project, path }, listener) {
    const { saveProject } = await import('../../compute/formats/project/save-project.ts');
    const options = { overwrite: true, onTemporary: (temporary: string) => void listener.temporary(temporary) };
    await withAtomicOutputs(options, (outputs) => saveProject(job, project, outputs, path));
    return null;
  },
  display: (job, { data, style }) => makeDisplayCopy(job, data, style),
  tool: (job, request, listener) => runToolJob(job, request, (call) => listener.task(call)),
  task: (job, call) => runTaskJob(job, nodeFiles, call),
  async writeFiles(job, { path, files }, listener) {
    const options = { overwrite: false, onTemporary: (temporary: string) => void listener.temporary(temporary) };
    await withAtomicOutputs(options, (outputs) => writeSideFiles(job, { folder: path, files }, outputs));
    return null;
  },
};

const storeFolder = process.argv[2];
process.parentPort.on('message', ({ ports: [port] }) =>
  serveJobs(endpointOf(port), (scope) => new FileStore(storeFolder, scope), handlers),
);
