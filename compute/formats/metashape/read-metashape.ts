import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { counted, quoted } from '../../core/wording.ts';
import { type Camera, isRotation } from '../../geometry/camera.ts';
import { unitsOfLength } from '../../geometry/frame.ts';
import { length } from '../../geometry/vector.ts';
import { lengthUnitOfWkt } from '../../geometry/wkt.ts';
import { checkCameraCount, someNames, withSupportedLenses } from '../cameras/checks.ts';
import type { Reading } from '../format.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';
import { attributeOf, checkWellFormed, childOf, childrenOf, type Element, parseXml, textOf } from '../xml/xml.ts';
import {
  type AffineMap,
  cameraPlacementOf,
  compose,
  poseOf,
  scaling,
  slavePlacementOf,
  worldPlacementOf,
} from './placements.ts';
import { lensOfSensor, unsupportedSensor } from './sensors.ts';

const MAX_XML_BYTES = 256 * MEGABYTE;

/** Less than any distance from the earth's centre to its surface, in metres. */
const LEAST_EARTH_RADIUS = 6.3e6;

interface Photo {
  element: Element;
  name: string;
  sensor?: Element;
  /** From its axes to its component's, if it is aligned. */
  placement?: AffineMap;
  component?: string;
}

export async function readMetashape(job: Job, source: ByteSource): Promise<Reading> {
  await job.advance('Reading', 0);
  if (source.size > MAX_XML_BYTES)
    throw new InputError(`the XML takes over ${MAX_XML_BYTES / MEGABYTE} MB, which is the limit`);
  const xml = decodeText(await readRange(source, 0, source.size));
  if (xml.includes('<chunk')) checkWellFormed(xml);
  const root = parseXml(xml);
  const chunks = childrenOf(childOf(root, 'document') ?? root, 'chunk');
  if (chunks.length === 0) throw new InputError('this is not a Metashape camera file: it has no <chunk>');
  const chunk = chunks.find((one) => photosOf(one).some(({ placement }) => placement));
  if (!chunk) throw new InputError('the file has no aligned cameras');
  if (chunks.length > 1) {
    job.warn(`read only the chunk ${quoted(attributeOf(chunk, 'label') ?? '')}, of ${counted(chunks.length, 'chunk')}`);
  }

  let photos = photosOf(chunk);
  const leaveOut = (why: string, isLeft: (photo: Photo) => boolean): void => {
    const names = photos.filter(isLeft).map(({ name }) => name);
    if (names.length > 0) job.warn(`left out ${counted(names.length, 'camera')} ${why}: ${someNames(names)}`);
    photos = photos.filter((photo) => !isLeft(photo));
  };
  leaveOut('that Metashape did not align', ({ placement }) => !placement);
  const worlds = componentPlacements(chunk, photos);
  leaveOut('in components with unrelated coordinates', ({ component }) => !worlds.has(component));
  leaveOut('disabled in Metashape', ({ element }) => /^(false|0)$/.test(attributeOf(element, 'enabled') ?? ''));
  if (photos.length === 0) throw new InputError('every aligned camera is disabled');
  checkCameraCount(photos.length);
  photos = withSupportedLenses(job, photos, ({ sensor }) => sensor && unsupportedSensor(sensor));

  const system = textOf(chunk, 'reference');
  const isLocal = !system || /^(LOCAL_CS|ENGCRS)/.test(system);
  // A chunk's transform gives metres, but a cloud is exported in the local system's own unit.
  const unit = (isLocal && system && lengthUnitOfWkt(system)) || 1;
  const sensors = [...new Set(photos.map(({ sensor }) => sensor))];
  const cameras = photos.map(({ name, sensor, placement, component }): Camera => {
    if (!sensor) throw new InputError(`the camera ${quoted(name)} uses a sensor that the file does not list`);
    const world = compose(scaling(1 / unit), worlds.get(component) as AffineMap);
    const pose = poseOf(compose(world, placement as AffineMap));
    if (!isRotation(pose.rotation)) throw new InputError(`the transform of ${quoted(name)} is not a rotation`);
    return { name, lens: sensors.indexOf(sensor), ...pose };
  });
  const lenses = (sensors as Element[]).map((sensor) => {
    const own = photos.filter((photo) => photo.sensor === sensor).map(({ element }) => element);
    return lensOfSensor(job, sensor, chunk, own);
  });
  if (isLocal || length(cameras[0].centre) < LEAST_EARTH_RADIUS) {
    return { data: { kind: 'cameras', lenses, cameras }, units: unit === 1 ? 'unknown' : unitsOfLength(unit) };
  }
  return { data: { kind: 'cameras', lenses, cameras, frame: { isEarthCentred: true, system } }, units: 'm' };
}

function byId(elements: Element[]): Map<string | undefined, Element> {
  return new Map(elements.map((element) => [attributeOf(element, 'id'), element]));
}

/** The cameras under an element, each with the path of the groups that it is in. */
function camerasUnder(parent: Element | undefined, folder = ''): [Element, string][] {
  return [
    ...childrenOf(parent, 'camera').map((camera): [Element, string] => [camera, folder]),
    ...childrenOf(parent, 'group').flatMap((group) =>
      camerasUnder(group, `${folder}${attributeOf(group, 'label') ?? attributeOf(group, 'id')}/`),
    ),
  ];
}

function photosOf(chunk: Element): Photo[] {
  const sensors = byId(childrenOf(childOf(chunk, 'sensors'), 'sensor'));
  const listed = camerasUnder(childOf(chunk, 'cameras'))
    .filter(([camera]) => attributeOf(camera, 'type') !== 'keyframe')
    .sort(([a], [b]) => Number(attributeOf(a, 'id')) - Number(attributeOf(b, 'id')));
  const cameras = byId(listed.map(([camera]) => camera));
  const labelOf = (camera: Element): string => attributeOf(camera, 'label') ?? `camera ${attributeOf(camera, 'id')}`;
  const uses = new Map<string, number>();
  for (const [camera] of listed) uses.set(labelOf(camera), (uses.get(labelOf(camera)) ?? 0) + 1);

  return listed.map(([element, folder]) => {
    const sensor = sensors.get(attributeOf(element, 'sensor_id'));
    const masterId = attributeOf(element, 'master_id');
    const master = masterId === undefined ? undefined : cameras.get(masterId);
    const rig = cameraPlacementOf(master);
    return {
      element,
      // A group usually stands for the folder that its photos came from, which tells repeated labels apart.
      name: (uses.get(labelOf(element)) === 1 ? '' : folder) + labelOf(element),
      sensor,
      placement: cameraPlacementOf(element) ?? (rig && sensor && compose(rig, slavePlacementOf(sensor))),
      component: attributeOf(element, 'component_id') ?? attributeOf(master, 'component_id'),
    };
  });
}

/**
 * Each component was aligned by itself. The chunk's transform is the active one's, and the others share
 * its coordinates only if both have a transform to the world.
 */
function componentPlacements(chunk: Element, aligned: Photo[]): Map<string | undefined, AffineMap> {
  const list = childOf(chunk, 'components');
  const components = byId(childrenOf(list, 'component'));
  const activeId = attributeOf(list, 'active_id');
  const main = aligned.some(({ component }) => component === activeId) ? activeId : aligned[0].component;
  const [ofChunk, own] = [worldPlacementOf(chunk), worldPlacementOf(components.get(main))];
  const world = main === activeId ? (ofChunk ?? own) : (own ?? ofChunk);
  const placements = new Map([main, undefined].map((id) => [id, world ?? scaling(1)]));
  for (const [id, component] of components) {
    const placement = worldPlacementOf(component);
    if (world && placement && id !== main) placements.set(id, placement);
  }
  return placements;
}
