import { Document } from '@gltf-transform/core';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { boundsOfPoints, diagonalOf, originFor } from '../../geometry/bounds.ts';
import { type Camera, type CameraData, quaternionOfRotation, transposed } from '../../geometry/camera.ts';
import { isDistorted } from '../../geometry/lens.ts';
import { scale, subtract } from '../../geometry/vector.ts';
import type { Destination } from '../format.ts';
import { OfflineIo } from '../gltf/offline-io.ts';
import { writeBeside } from '../images/export-textures.ts';
import { safeStemOf, stemOf } from '../io/paths.ts';
import { appendText } from '../text/write-text.ts';
import { secondsToPlay, verticalField } from './playback.ts';

/** Of the path's size. */
const NEAR_PLANE = 1e-3;

export async function writeGlbAnimation(job: Job, data: CameraData, { path, sink }: Destination): Promise<void> {
  await sink.append(await new OfflineIo().writeBinary(documentOf(job, data, path)));
}

export async function writeGltfAnimation(job: Job, data: CameraData, destination: Destination): Promise<void> {
  const document = documentOf(job, data, destination.path);
  const [buffer] = document.getRoot().listBuffers();
  buffer.setURI(encodeURIComponent(`${safeStemOf(destination.path)}.bin`));
  const { json, resources } = await new OfflineIo().writeJSON(document);
  await appendText(destination.sink, `${JSON.stringify(json, null, 2)}\n`);
  for (const [uri, bytes] of Object.entries(resources)) await writeBeside(destination, decodeURIComponent(uri), bytes);
}

/** One camera with a key for each view. Keys are float32, so they are relative to a parent at a float64 origin. */
function documentOf(job: Job, { cameras, lenses }: CameraData, path: string): Document {
  if (cameras.length === 0) throw new InputError('there are no cameras to animate');
  const lens = lenses[cameras[0].lens];
  if (isDistorted(lens) || cameras.some((camera) => camera.lens !== cameras[0].lens))
    job.warn("a glTF animation has one lens, without distortion, so it takes the first camera's field of view");
  const bounds = boundsOfPoints(cameras.flatMap(({ centre }) => centre));
  const origin = originFor(bounds);
  const places = cameras.map(({ centre }) => subtract(centre, origin));
  const turns = turnsOf(cameras);

  const document = new Document();
  const name = stemOf(path);
  const camera = document
    .createCamera(name)
    .setYFov(verticalField(lens))
    .setAspectRatio((lens.width * lens.fy) / (lens.height * lens.fx))
    .setZNear(NEAR_PLANE * (diagonalOf(bounds) || 1))
    .setZFar((diagonalOf(bounds) || 1) / NEAR_PLANE);
  const node = document.createNode(name).setCamera(camera).setTranslation(places[0]).setRotation(turns[0]);
  const scene = document.createScene().addChild(document.createNode('origin').setTranslation(origin).addChild(node));
  document.getRoot().setDefaultScene(scene).getAsset().generator = 'Meshwright';

  const buffer = document.createBuffer();
  const interval = secondsToPlay(cameras.length) / Math.max(1, cameras.length - 1);
  const times = document.createAccessor('', buffer).setArray(Float32Array.from(cameras, (_, key) => key * interval));
  const animation = document.createAnimation(name);
  for (const [target, type, keys] of [
    ['translation', 'VEC3', places],
    ['rotation', 'VEC4', turns],
  ] as const) {
    const values = document.createAccessor('', buffer).setType(type).setArray(Float32Array.from(keys.flat()));
    const sampler = document.createAnimationSampler().setInput(times).setOutput(values);
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(target).setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel);
  }
  return document;
}

/** As x, y, z, w, for a camera that looks along -z with y up. Each is signed to lie near the one before. */
function turnsOf(cameras: readonly Camera[]): [number, number, number, number][] {
  let previous = [0, 0, 0, 1];
  return cameras.map(({ rotation: [right, down, forward] }) => {
    const [w, x, y, z] = quaternionOfRotation(transposed([right, scale(down, -1), scale(forward, -1)]));
    const sign = x * previous[0] + y * previous[1] + z * previous[2] + w * previous[3] < 0 ? -1 : 1;
    const turn: [number, number, number, number] = [sign * x, sign * y, sign * z, sign * w];
    previous = turn;
    return turn;
  });
}
