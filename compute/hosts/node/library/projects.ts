import { randomUUID } from 'node:crypto';
import { UsageError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { extensionOf } from '../../../formats/io/paths.ts';
import { PROJECT_EXTENSION } from '../../../formats/project/project.ts';
import type { Layer } from '../../../geometry/layer.ts';
import { type DeletedLayer, deletedBehind } from '../../../geometry/layer-record.ts';
import type * as Api from './api.d.ts';

/** Each of a session's models as a layer, so that a project keeps the steps that made it. */
export class SessionLayers {
  private readonly ofHandle = new WeakMap<object, Layer>();
  private readonly known: (Layer | DeletedLayer)[] = [];

  add(handle: Api.Model, layer: Layer): void {
    this.ofHandle.set(handle, layer);
    this.known.push(layer);
  }

  idOf(handle: object): string {
    return this.layerOf(handle).id;
  }

  async open(job: Job, path: string): Promise<Layer[]> {
    const { openProjectFile } = await import('../project-files.ts');
    const { layers, deleted = [], losses = [] } = await openProjectFile(job, path);
    for (const loss of losses) job.warn(loss);
    this.known.push(...deleted);
    return layers;
  }

  async save(job: Job, path: string, given: readonly Api.ProjectLayer[]): Promise<void> {
    if (extensionOf(path) !== PROJECT_EXTENSION)
      throw new UsageError(`${path}: a project is written as .${PROJECT_EXTENSION}`);
    const ids = new Set<string>();
    const layers = given.map(({ model, name, visible }): Layer => {
      const layer = this.layerOf(model);
      if (typeof name !== 'string' || name === '') throw new UsageError('each layer needs a name');
      // One model may be given twice.
      const id = ids.has(layer.id) ? randomUUID() : layer.id;
      ids.add(id);
      return { ...layer, id, name, visible: visible ?? layer.visible };
    });
    const { saveProjectFile } = await import('../project-files.ts');
    await saveProjectFile(job, { layers, deleted: deletedBehind(layers, this.known) }, path);
  }

  private layerOf(handle: object): Layer {
    const layer = this.ofHandle.get(handle);
    if (!layer) throw new UsageError("each layer's model must be one of this session");
    return layer;
  }
}
