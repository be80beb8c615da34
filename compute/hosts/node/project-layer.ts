import { FileError, InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { listed, quoted } from '../../core/wording.ts';
import { frameOfModel } from '../../geometry/frame.ts';
import type { Layer, LayerKind, Model } from '../../geometry/layer.ts';
import { openProjectFile } from './project-files.ts';

const MAX_NAMED = 12;

/** The layer of that exact name; with no name, the project's only layer of a wanted kind. */
export async function openProjectLayer(
  job: Job,
  path: string,
  name: string | undefined,
  wanted?: readonly LayerKind[],
): Promise<Model> {
  const choose = (layers: Layer[]): Layer[] => {
    const found = layers.filter((layer) =>
      name === undefined ? (wanted?.includes(layer.data.kind) ?? true) : layer.name === name,
    );
    if (found.length === 1) return found;
    if (name !== undefined && found.length > 1)
      throw new InputError(`${found.length} layers are named ${quoted(name)}; rename one in the editor`);
    const names = layers.slice(0, MAX_NAMED).map((layer) => quoted(layer.name));
    const held = listed(layers.length > MAX_NAMED ? [...names, 'more'] : names, 'and') || 'no layer';
    const problem = name === undefined ? 'name a layer after a #' : `no layer is named ${quoted(name)}`;
    throw new InputError(`${problem}; the project has ${held}`);
  };
  const { layers, losses = [] } = await openProjectFile(job, path, [], choose);
  if (layers.length === 0) throw new FileError(path, losses[losses.length - 1]);
  return { ...frameOfModel(layers[0]), data: layers[0].data };
}
