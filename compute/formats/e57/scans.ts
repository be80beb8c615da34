// What the XML section of an E57 file says of its scans.

import { InputError } from '../../core/errors.ts';
import { quoted } from '../../core/wording.ts';
import { rotationOfQuaternion } from '../../geometry/camera.ts';
import type { ScannerPose } from '../../geometry/cloud/scans.ts';
import { vec3 } from '../../geometry/vector.ts';
import { childOf, type Element, parseXml } from '../xml/xml.ts';

export const MAX_CHANNELS = 256;
export const COLORS = ['colorRed', 'colorGreen', 'colorBlue'];

/** One value of each point, kept in a stream of its own. */
export interface Channel {
  name: string;
  kind: 'float' | 'integer' | 'text';
  bits: number;
  /** An integer is stored as its excess over `minimum`, and means `integer * scale + offset`. */
  minimum: number;
  maximum: number;
  scale: number;
  offset: number;
}

export interface E57Scan {
  count: number;
  /** Physical, of its section of points. */
  fileOffset: number;
  channels: Channel[];
  /** Absent where it changes nothing. */
  pose?: ScannerPose;
  /** Whether the file gives a pose, even one that changes nothing. */
  statesPose: boolean;
  namesSensor: boolean;
  name: string;
  /** The weakest and strongest return that the scanner can give, where the scan states them. */
  intensityLimits?: [number, number];
  /** The values of black and of full brightness, by the names of the colours for which the scan states them. */
  colorLimits: Record<string, [number, number] | undefined>;
}

export interface E57Contents {
  scans: E57Scan[];
  imageCount: number;
  coordinateMetadata: string;
}

export function parseContents(xml: string): E57Contents {
  const root = childOf(parseXml(xml), 'e57Root');
  if (!root) throw new InputError('the file is damaged: its XML section has no e57Root');
  return {
    scans: (childOf(root, 'data3D')?.children ?? []).flatMap((element) => scanOf(element) ?? []),
    imageCount: childOf(root, 'images2D')?.children.length ?? 0,
    coordinateMetadata: childOf(root, 'coordinateMetadata')?.text ?? '',
  };
}

function numberOf(text: string | undefined, absent: number): number {
  const value = text === undefined ? absent : Number(text);
  if (Number.isNaN(value)) throw new InputError(`the file is damaged: ${quoted(text ?? '')} is not a number`);
  return value;
}

/** An element with no text holds zero. */
function numberIn(parent: Element | undefined, name: string): number {
  const { text, attributes = {} } = childOf(parent, name) ?? {};
  return numberOf(text, 0) * numberOf(attributes.scale, 1) + numberOf(attributes.offset, 0);
}

function scanOf(element: Element): E57Scan | undefined {
  const points = childOf(element, 'points');
  if (!points) return undefined;
  const codecs = childOf(points, 'codecs')?.children ?? [];
  if (codecs.some(({ children }) => children.some(({ name }) => name !== 'inputs' && name !== 'bitPackCodec'))) {
    throw new InputError("the points are compressed with a maker's own codec, which is not supported");
  }
  const channels = channelsOf(childOf(points, 'prototype')?.children ?? []);
  if (channels.length > MAX_CHANNELS)
    throw new InputError(`a scan has over ${MAX_CHANNELS} fields, which is the limit`);
  const count = numberOf(points.attributes.recordCount, 0);
  if (!Number.isInteger(count) || count < 0) throw new InputError(`the file is damaged: a scan has ${count} points`);
  return {
    count,
    fileOffset: numberOf(points.attributes.fileOffset, 0),
    channels,
    pose: poseOf(childOf(element, 'pose')),
    statesPose: childOf(element, 'pose') !== undefined,
    namesSensor: Boolean(childOf(element, 'sensorModel')?.text),
    name: childOf(element, 'name')?.text ?? '',
    intensityLimits: limitsIn(childOf(element, 'intensityLimits'), 'intensity'),
    colorLimits: Object.fromEntries(COLORS.map((band) => [band, limitsIn(childOf(element, 'colorLimits'), band)])),
  };
}

function channelsOf(elements: Element[], prefix = ''): Channel[] {
  return elements.flatMap((element): Channel | Channel[] => {
    const { type, precision, minimum = `${-(2n ** 63n)}`, maximum = `${2n ** 63n - 1n}` } = element.attributes;
    const name = prefix + element.name;
    if (type === 'Structure' || type === 'Vector') return channelsOf(element.children, `${name}_`);
    const plain = { name, minimum: numberOf(minimum, 0), maximum: numberOf(maximum, 0), scale: 1, offset: 0 };
    if (type === 'Float') return { ...plain, kind: 'float', bits: precision === 'single' ? 32 : 64 };
    if (type !== 'Integer' && type !== 'ScaledInteger') return { ...plain, kind: 'text', bits: 0 };
    const span = [minimum, maximum].every((text) => /^[+-]?\d{1,19}$/.test(text))
      ? BigInt(maximum) - BigInt(minimum)
      : -1n;
    if (span < 0n || span >= 2n ** 64n)
      throw new InputError(`the file is damaged: ${quoted(name)} has no usable range`);
    const [scale, offset] = [numberOf(element.attributes.scale, 1), numberOf(element.attributes.offset, 0)];
    return { ...plain, kind: 'integer', bits: span === 0n ? 0 : span.toString(2).length, scale, offset };
  });
}

/** Undefined unless the scan states a range that has some width. */
function limitsIn(element: Element | undefined, name: string): [number, number] | undefined {
  const [least, greatest] = [numberIn(element, `${name}Minimum`), numberIn(element, `${name}Maximum`)];
  return greatest > least ? [least, greatest] : undefined;
}

function poseOf(element: Element | undefined): ScannerPose | undefined {
  const position = vec3((axis) => numberIn(childOf(element, 'translation'), 'xyz'[axis]));
  const quaternion = [...'wxyz'].map((part) => numberIn(childOf(element, 'rotation'), part));
  if (![...position, ...quaternion].every(Number.isFinite))
    throw new InputError("the file is damaged: a scan's pose is not finite");
  const size = Math.hypot(...quaternion);
  const [w, x, y, z] = size > 0 && size < Infinity ? quaternion.map((part) => part / size) : [1, 0, 0, 0];
  if ([x, y, z, ...position].every((value) => value === 0)) return undefined;
  return { rotation: rotationOfQuaternion([w, x, y, z]), position };
}
