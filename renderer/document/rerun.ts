import type { Layer, LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import {
  type DeletedLayer,
  inputIdsOf,
  isLayer,
  type LayerRecord,
  signatureOf,
  withAncestors,
} from '../../compute/geometry/layer-record.ts';
import type { JobRequest } from '../../compute/hosts/worker/protocol.ts';
import { holdBlobs } from '../jobs/blob-lifetimes.ts';
import { runJob } from '../jobs/jobs.ts';
import { notify } from '../jobs/notices.ts';
import { commitResult, type NewLayer, useDocument } from './document.ts';
import { recordsOf } from './history.ts';
import { toolOf } from './lineage.ts';
import { type Remade, withProblem, withRemade } from './outdated.ts';
import { askTool, resultLayers } from './tool-actions.ts';

/** A step that cannot be run. Its message is the layer's `problem`. */
class StepFailure extends Error {
  constructor(
    message: string,
    /** Whether a job has told the user of it. */
    readonly isReported = false,
  ) {
    super(message);
  }
}
class Cancelled extends Error {}

let lastReplay: Promise<unknown> = Promise.resolve();

/** Runs a layer's step again with other parameters, and then every step that depends on it. */
export function rerunLayer(layer: LayerRecord, parameters: ParameterValues): Promise<void> {
  return replayFrom(layer, (replay, step) => replay.runAgain(step, parameters));
}

/** Gives a layer other data, whose blobs the caller holds, and runs every step that depends on it again. */
export function replaceLayer(layer: Layer, remade: Remade): Promise<void> {
  return replayFrom(layer, (replay) => replay.remade.set(layer.id, remade));
}

/** Replays take turns, so that each builds on the one before. */
function replayFrom(first: LayerRecord, begin: (replay: Replay, step: LayerRecord) => unknown): Promise<void> {
  const documentId = useDocument.getState().id;
  const play = async (): Promise<void> => {
    if (useDocument.getState().id !== documentId) return;
    const replay = new Replay();
    try {
      await begin(replay, replay.records.find(({ id }) => id === first.id) ?? first);
      await replay.runDependents();
      commitResult(replay.start, `Change ${first.name}`, (snapshot) => withRemade(snapshot, replay.remade));
    } catch (error) {
      if (!(error instanceof StepFailure || error instanceof Cancelled)) throw error;
      if (error instanceof StepFailure && !error.isReported)
        notify('error', `${first.name} cannot be made again: ${error.message}`);
    } finally {
      replay.release();
    }
  };
  const played = lastReplay.then(play, play);
  lastReplay = played;
  return played;
}

/**
 * The layers keep their names and places, and it is all one undo step. A later step that fails keeps its data, and
 * records the problem. A deleted layer that a step needs is made again on the way, and stays deleted.
 */
class Replay {
  readonly start = useDocument.getState();
  readonly records = withAncestors(recordsOf(this.start), []);
  readonly remade = new Map<string, Remade>();
  private readonly restored = new Map<string, LayerData | undefined>();
  private readonly releases = [holdBlobs(this.start.layers)];

  /** With `parameters`, the step is the one that the user changed. */
  async runAgain(step: LayerRecord, parameters?: ParameterValues): Promise<void> {
    const { results, inputs } = await this.run(step, parameters);
    for (const { id, made } of [step, ...this.records.filter((other) => isSameRun(other, step))]) {
      const result = results.find((other) => extraOf(other) === extraOf({ made }));
      const replaces = parameters ? undefined : made;
      const gone = { made: withProblem(made, 'its step no longer gives this result') };
      this.remade.set(id, { ...(result ?? gone), inputs, replaces });
    }
  }

  async runDependents(): Promise<void> {
    const { remade } = this;
    for (const step of this.records) {
      if (remade.has(step.id) || !inputIdsOf(step).some((id) => remade.has(id))) continue;
      await this.runAgain(step).catch((error: unknown) => {
        if (!(error instanceof StepFailure)) throw error;
        remade.set(step.id, { made: withProblem(step.made, error.message), replaces: step.made });
      });
    }
  }

  release(): void {
    for (const release of this.releases) release();
  }

  private async run(
    { made }: LayerRecord,
    parameters?: ParameterValues,
  ): Promise<{ results: NewLayer[]; inputs: Layer[] }> {
    const tool = toolOf(made);
    if (made.type !== 'tool' || !tool) throw new StepFailure('its tool is not known');
    const inputs: Record<string, Layer> = {};
    for (const [key, id] of Object.entries(made.inputs)) inputs[key] = await this.layerOf(id);
    const results = await this.outcomeOf<NewLayer[]>((keep, onFailure) =>
      askTool(tool, inputs, parameters ?? made.parameters, (result) => keep(resultLayers(tool, inputs, result)), {
        onFailure,
      }),
    );
    return { results, inputs: Object.values(inputs) };
  }

  private async layerOf(id: string): Promise<Layer> {
    const [record, fresh] = [this.records.find((other) => other.id === id), this.remade.get(id)];
    if (!record) throw new StepFailure('a layer that it was made from is missing');
    if (!fresh && isLayer(record)) return record;
    const data = fresh ? fresh.data : await this.restore(record as DeletedLayer);
    if (!data) throw new StepFailure('a layer that it was made from is out of date');
    return { visible: false, ...record, data };
  }

  private async restore(layer: DeletedLayer): Promise<LayerData | undefined> {
    const { id, made } = layer;
    if (!this.restored.has(id)) {
      // A project file could name a layer as its own input.
      this.restored.set(id, undefined);
      const data =
        made.type === 'tool'
          ? (await this.run(layer)).results.find((result) => extraOf(result) === made.extra)?.data
          : await this.openAgain(
              layer,
              made.type === 'file' ? { kind: 'import', ...made } : { kind: 'sample', ...made },
            );
      this.restored.set(id, data);
    }
    return this.restored.get(id);
  }

  private async openAgain(
    { name, signature }: DeletedLayer,
    request: JobRequest<'import' | 'sample'>,
  ): Promise<LayerData> {
    const models = await this.outcomeOf<{ data: LayerData }[]>((use, onFailure) =>
      runJob({ title: `Open ${name} again`, request, use, onFailure }),
    );
    const same = models.find(({ data }) => signatureOf(data) === signature);
    if (!same) throw new StepFailure(`${name} is deleted, and its file has changed since it was opened`);
    return same.data;
  }

  /** What a job passes to `keep`, with its blobs held until the replay ends. */
  private async outcomeOf<T>(
    start: (keep: (value: T) => void, fail: (message: string) => void) => Promise<boolean>,
  ): Promise<T> {
    let outcome: { value: T } | Error = new Cancelled();
    await start(
      (value) => {
        this.releases.push(holdBlobs(value));
        outcome = { value };
      },
      (message) => {
        outcome = new StepFailure(message, true);
      },
    );
    if (useDocument.getState().id !== this.start.id) throw new Cancelled();
    if (outcome instanceof Error) throw outcome;
    return (outcome as { value: T }).value;
  }
}

function extraOf({ made }: Pick<Layer, 'made'>): string | undefined {
  return made.type === 'tool' ? made.extra : undefined;
}

/** Whether two layers are different results of one run. */
function isSameRun(a: LayerRecord, b: LayerRecord): boolean {
  const keyOf = ({ made }: LayerRecord): string | undefined =>
    made.type === 'tool' ? JSON.stringify([made.tool, made.inputs, made.parameters, made.report.computeMs]) : undefined;
  return extraOf(a) !== extraOf(b) && keyOf(a) === keyOf(b);
}
