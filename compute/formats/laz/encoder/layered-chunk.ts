// Point formats 6 to 8: each field has a stream of its own, its layer, which is empty if the field never changes.
import { bytesOf } from '../../../core/scalars.ts';
import { varyingBits } from '../../../geometry/varying-bits.ts';
import { joinBytes } from '../../io/files.ts';
import { FIRST_EXTENDED_FORMAT, POINT_FORMATS } from '../../las/point-formats.ts';
import { ArithmeticEncoder } from './arithmetic-encoder.ts';
import { type BandEncoder, ByteEncoder, ColorEncoder, InfraredEncoder } from './band-encoders.ts';
import { AT, CHANNELS, ChannelEncoder, type CoreLayers, channelOf } from './channel-encoder.ts';

const CORE_BYTES = POINT_FORMATS[FIRST_EXTENDED_FORMAT].bytes;
const CHANNEL_BITS = 0x30;

type Band = [at: number, bytes: number, encoder: new (bytes: Uint8Array, stream: ArithmeticEncoder) => BandEncoder];

export function encodeLayeredChunk(bytes: Uint8Array, pointFormat: number, stride: number): Uint8Array {
  const varying = varyingBits(bytes, stride, AT.intensity);
  varying[AT.flags] &= ~CHANNEL_BITS;
  const varies = (at: number, length = 1): boolean => varying.subarray(at, at + length).some((bits) => bits !== 0);
  const layerFor = (at: number, length = 1): ArithmeticEncoder | undefined =>
    varies(at, length) ? new ArithmeticEncoder() : undefined;
  const core: CoreLayers = {
    plan: new ArithmeticEncoder(),
    height: new ArithmeticEncoder(),
    class: layerFor(AT.class),
    flags: layerFor(AT.flags),
    intensity: layerFor(AT.intensity, 2),
    angle: new ArithmeticEncoder(),
    userData: layerFor(AT.userData),
    source: new ArithmeticEncoder(),
    time: new ArithmeticEncoder(),
  };
  encodeCores(bytes, stride, core);
  const predictors = bandPredictors(bytes, stride);
  const layers = [
    core.plan,
    core.height,
    core.class,
    core.flags,
    core.intensity,
    varies(AT.angle, 2) ? core.angle : undefined,
    core.userData,
    varies(AT.source, 2) ? core.source : undefined,
    varies(AT.time, 8) ? core.time : undefined,
    ...bandsOf(pointFormat, stride).map((band) =>
      varies(band[0], band[1]) ? encodeBand(bytes, stride, band, predictors) : undefined,
    ),
  ].map((stream) => stream?.finish() ?? new Uint8Array(0));
  const sizes = Uint32Array.from([bytes.length / stride, ...layers.map(({ length }) => length)]);
  return joinBytes([bytes.subarray(0, stride), bytesOf(sizes), ...layers]);
}

function encodeCores(bytes: Uint8Array, stride: number, layers: CoreLayers): void {
  const channels: (ChannelEncoder | undefined)[] = Array.from({ length: CHANNELS }, () => undefined);
  let previous = new ChannelEncoder(bytes, layers, 0);
  channels[channelOf(bytes, 0)] = previous;
  for (let at = stride; at < bytes.length; at += stride) {
    const index = channelOf(bytes, at);
    const channel = channels[index] ?? new ChannelEncoder(bytes, layers, previous.last);
    channels[index] = channel;
    channel.write(at, previous);
    previous = channel;
  }
}

function bandsOf(pointFormat: number, stride: number): Band[] {
  const standard: Band[] = [
    [CORE_BYTES, 6, ColorEncoder],
    [CORE_BYTES + 6, 2, InfraredEncoder],
  ];
  const bands = standard.slice(0, pointFormat - FIRST_EXTENDED_FORMAT);
  for (let at = POINT_FORMATS[pointFormat].bytes; at < stride; at++) bands.push([at, 1, ByteEncoder]);
  return bands;
}

/** For each record, which set of models writes its bands, and the offset of the record that predicts them. */
interface Predictors {
  contexts: Uint8Array;
  records: Int32Array;
}

/**
 * Version 3 of the compression has two quirks that every decoder expects. A band's context is the scanner channel only
 * where that has just changed, and otherwise 0. And a context that was met before goes on from the last one's value.
 */
function bandPredictors(bytes: Uint8Array, stride: number): Predictors {
  const count = bytes.length / stride;
  const [contexts, records] = [new Uint8Array(count), new Int32Array(count)];
  const remembered = new Int32Array(CHANNELS).fill(-1);
  contexts[0] = channelOf(bytes, 0);
  remembered[contexts[0]] = 0;
  for (let i = 1, at = stride; i < count; i++, at += stride) {
    const channel = channelOf(bytes, at);
    const context = channel === channelOf(bytes, at - stride) ? 0 : channel;
    contexts[i] = context;
    records[i] = remembered[contexts[i - 1]];
    remembered[remembered[context] < 0 ? context : contexts[i - 1]] = at;
  }
  return { contexts, records };
}

function encodeBand(
  bytes: Uint8Array,
  stride: number,
  [at, , Encoder]: Band,
  { contexts, records }: Predictors,
): ArithmeticEncoder {
  const stream = new ArithmeticEncoder();
  const encoders = Array.from({ length: CHANNELS }, () => new Encoder(bytes, stream));
  for (let i = 1; i < contexts.length; i++) encoders[contexts[i]].write(i * stride + at, records[i] + at);
  return stream;
}
