import { existsSync } from 'node:fs';
import { makeDisplayCopy } from '../../compute/display/display-copy.ts';
import { fileNameOf, stemOf } from '../../compute/formats/io/paths.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { withAtomicOutputs } from '../../compute/hosts/node/atomic-outputs.ts';
import { FileStore } from '../../compute/hosts/node/file-store.ts';
import { nodeFiles } from '../../compute/hosts/node/file-system.ts';
import { type JobHandlers, serveJobs } from '../../compute/hosts/worker/serve-jobs.ts';
import { toolNamed } from '../../compute/tools/registry.ts';
import { runTool } from '../../compute/tools/run-tool.ts';
import { SAMPLES } from '../../resources/samples/catalogue.ts';
import { endpointOf } from '../jobs/port-endpoint.ts';

const handlers: JobHandlers = {
  async import(job, { path }) {
    const model = await readModel(job, nodeFiles, path);
    return [{ ...model, name: model.data.kind === 'cameras' ? 'Cameras' : stemOf(path) || fileNameOf(path) }];
  },
  async sample(job, request) {
    const sample = SAMPLES.find(({ id }) => id === request.sample);
    if (!sample) throw new Error(`there is no sample named ${request.sample}`);
    return sample.generate(job);
  },
  async export(job, { data, path, options }, listener) {
    // The save dialog asked only about this name, so files beside it are replaced only if it is.
    const outputOptions = {
      overwrite: existsSync(path),
      onTemporary: (temporary: string) => void listener.temporary(temporary),
    };
    await withAtomicOutputs(outputOptions, (outputs) => writeModel(job, data, outputs, path, options));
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
  tool: (job, { tool, inputs, parameters }) => runTool(job, toolNamed(tool), inputs, parameters),
};

const storeFolder = process.argv[2];
process.parentPort.on('message', ({ ports: [port] }) =>
  serveJobs(endpointOf(port), (scope) => new FileStore(storeFolder, scope), handlers),
);
