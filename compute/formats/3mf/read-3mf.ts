import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, listed, quoted } from '../../core/wording.ts';
import { buildMesh } from '../../geometry/build-mesh.ts';
import { UNITS } from '../../geometry/frame.ts';
import { sampledTexture, type Texture } from '../../geometry/material.ts';
import type { Reading } from '../format.ts';
import { storeTexture } from '../images/import-textures.ts';
import type { ByteSource } from '../io/files.ts';
import { fileNameOf } from '../io/paths.ts';
import { ArchiveContents, type BuildItem, type ModelObject, ModelPart } from './model-part.ts';
import { Package, partKey } from './package.ts';
import { nestedIn, placeObjects } from './place-objects.ts';
import { type HelperVolumes, helperVolumesOf } from './slicer-settings.ts';
import { IDENTITY, UNIT_NAMES } from './values.ts';

/** All that the build places, as one mesh. */
export async function read3mf(job: Job, source: ByteSource): Promise<Reading> {
  const archive = await Package.open(job, source);
  const contents = new ArchiveContents();
  const rootName = await archive.rootModel();
  const parts = await readParts(archive, rootName, contents);
  const root = parts.get(partKey(rootName)) as ModelPart;
  const find = ({ part, id }: BuildItem): ModelObject => {
    const object = parts.get(partKey(part))?.objects.get(id);
    if (!object) throw new InputError(`the model places object ${id}, which ${quoted(part)} does not define`);
    return object;
  };

  const helperCount = removeHelpers(root, contents, await helperVolumesOf(archive));
  if (helperCount > 0)
    job.warn(`left out ${counted(helperCount, 'modifier, support or negative volume')} of the slicer's`);
  if (contents.unread.size > 0) job.warn(`the file's ${listed([...contents.unread], 'and')} are not read`);
  await loadTextures(job, archive, contents);

  const unit = root.unit.toLowerCase().replace(/tre$/, 'ter');
  const units = UNITS.find((name) => name !== 'unknown' && UNIT_NAMES[name] === unit);
  if (!units && unit !== 'micron') throw new InputError(`${quoted(root.unit)} is not a unit of 3MF`);
  if (!units) job.warn('the file is in microns, and is read in millimetres');
  const scaling = IDENTITY.map((term) => (units ? term : term / 1000));
  const items = (root.items.length > 0 ? root.items : topObjects(root, rootName)).map((item) => ({
    ...item,
    transform: nestedIn(item.transform, scaling),
  }));
  const mesh = await placeObjects(job, contents, items, find);
  if (mesh.indices.length === 0) throw new InputError('the file holds no triangles');
  return { data: await buildMesh(job, mesh), units: units ?? 'mm' };
}

/** The root model, and every part that it leads to. */
async function readParts(
  archive: Package,
  rootName: string,
  contents: ArchiveContents,
): Promise<Map<string, ModelPart>> {
  const parts = new Map<string, ModelPart>();
  const names = new Set([rootName]);
  for (const name of names) {
    if (parts.has(partKey(name))) continue;
    const part = new ModelPart(name, contents);
    parts.set(partKey(name), part);
    await archive.scan(name, (tag) => part.take(tag));
    const components = [...part.objects.values()].flatMap((object) => object.components);
    for (const placing of [...part.items, ...components]) names.add(placing.part);
  }
  return parts;
}

/** For a file with an empty build: the objects that are no other's component. */
function topObjects({ objects }: ModelPart, part: string): BuildItem[] {
  const components = [...objects.values()].flatMap((object) => object.components);
  const inner = new Set(components.filter((component) => component.part === part).map(({ id }) => id));
  return [...objects.keys()].filter((id) => !inner.has(id)).map((id) => ({ part, id, transform: IDENTITY }));
}

/** Gives how many there were. */
function removeHelpers(root: ModelPart, contents: ArchiveContents, helpers: HelperVolumes): number {
  let count = 0;
  for (const [id, object] of root.objects) {
    const unprinted = new Set(helpers.components.get(id));
    const kept = object.components.filter((component) => !unprinted.has(component.id));
    const runs = helpers.runs.get(id) ?? [];
    count += object.components.length - kept.length + runs.length;
    object.components = kept;
    if (runs.length === 0) continue;
    const [first, end] = object.triangles;
    const isHelper = new Uint8Array(end - first);
    for (const [from, last] of runs) isHelper.fill(1, from, last + 1);
    const lists: Uint32Array[] = [contents.triangles.values];
    if (!contents.paints.isEmpty) lists.push(contents.paints.toArray(contents.triangles.count));
    object.triangles[1] = first;
    for (let triangle = first; triangle < end; triangle++) {
      if (isHelper[triangle - first]) continue;
      for (const list of lists) list.copyWithin(3 * object.triangles[1], 3 * triangle, 3 * triangle + 3);
      object.triangles[1]++;
    }
  }
  return count;
}

async function loadTextures(job: Job, archive: Package, { textures }: ArchiveContents): Promise<void> {
  const loaded = new Map<string, Texture | undefined>();
  for (const { material, path, wrap, isNearest } of textures) {
    if (!archive.has(path)) job.warn(`left out the texture ${quoted(fileNameOf(path))}: the archive lacks it`);
    else if (!loaded.has(path))
      loaded.set(path, await storeTexture(job, fileNameOf(path), await archive.bytesOf(path)));
    const texture = loaded.get(path);
    if (texture) material.textures.color = sampledTexture(texture, wrap, isNearest);
  }
}
