// The first 30 bytes of a record of point formats 6 to 8.
import { dataViewOf } from '../../../core/scalars.ts';
import { ContextModels, SymbolModel } from '../models.ts';
import type { ArithmeticEncoder } from './arithmetic-encoder.ts';
import { IntegerEncoder } from './integer-encoder.ts';
import { PositionEncoder } from './position-encoder.ts';
import { TimeEncoder } from './time-encoder.ts';

export const AT = {
  z: 8,
  intensity: 12,
  returns: 14,
  flags: 15,
  class: 16,
  userData: 17,
  angle: 18,
  source: 20,
  time: 22,
} as const;
export const CHANNELS = 4;
/** The lowest two bits say whether the return number stayed, rose by one, fell by one or jumped. */
const CHANGED = { returnJump: 3, returns: 4, angle: 8, time: 16, source: 32, channel: 64 } as const;
/** The format's context for each return number (across) of each number of returns (down). */
const RETURN_CONTEXTS: Readonly<Uint8Array> = Uint8Array.from(
  [
    '0123453445555555',
    '1013333333333333',
    '2124444444433333',
    '3345444444444444',
    '4344544444444444',
    '5344454444444444',
    '3344445444444444',
    '4344444544444444',
    '4344444454444444',
    '5344444445444444',
    '5344444444544444',
    '5334444444455444',
    '5334444444455544',
    '5334444444445554',
    '5334444444444555',
    '5334444444444455',
  ].join(''),
  Number,
);

/** The streams that all channels share. Those that cost time at every point are absent if their field never changes. */
export interface CoreLayers {
  plan: ArithmeticEncoder;
  height: ArithmeticEncoder;
  class?: ArithmeticEncoder;
  flags?: ArithmeticEncoder;
  intensity?: ArithmeticEncoder;
  angle: ArithmeticEncoder;
  userData?: ArithmeticEncoder;
  source: ArithmeticEncoder;
  time: ArithmeticEncoder;
}

export function channelOf(bytes: Uint8Array, at: number): number {
  return (bytes[at + AT.flags] >> 4) & 3;
}

/** Each channel of a scanner has models of its own, and predicts a point from its own last one. */
export class ChannelEncoder {
  private readonly records: DataView;
  private timeChanged = 0;
  private readonly changes = new ContextModels(8, 128);
  private readonly nextChannel = new SymbolModel(CHANNELS - 1);
  private readonly returnCounts = new ContextModels(16, 16);
  private readonly returnNumbers = new ContextModels(16, 16);
  private readonly returnJumps = new SymbolModel(13);
  private readonly classes = new ContextModels(64, 256);
  private readonly flags = new ContextModels(64, 64);
  private readonly userData = new ContextModels(64, 256);
  private readonly lastIntensities: Uint16Array;
  private readonly intensities: IntegerEncoder | undefined;
  private readonly angles: IntegerEncoder;
  private readonly sources: IntegerEncoder;
  private readonly positions: PositionEncoder;
  private readonly times: TimeEncoder;

  /** `last` is the offset of the record that predicts the channel's first. */
  constructor(
    private readonly bytes: Uint8Array,
    private readonly layers: CoreLayers,
    public last: number,
  ) {
    const records = dataViewOf(bytes);
    this.records = records;
    this.lastIntensities = new Uint16Array(8).fill(records.getUint16(last + AT.intensity, true));
    this.intensities = layers.intensity && new IntegerEncoder(layers.intensity, 16, 4);
    this.angles = new IntegerEncoder(layers.angle, 16, 2);
    this.sources = new IntegerEncoder(layers.source, 16, 1);
    this.positions = new PositionEncoder(records, layers.plan, layers.height, records.getInt32(last + AT.z, true));
    this.times = new TimeEncoder(records, layers.time, last + AT.time, 0);
  }

  /** `previous` is the channel of the record before, whose models announce this one. */
  write(at: number, previous: ChannelEncoder): void {
    const { bytes, records, last } = this;
    const { plan } = this.layers;
    const returns = bytes[at + AT.returns];
    const lastReturns = bytes[last + AT.returns];
    const rise = (returns - lastReturns) & 15;
    const angle = records.getUint16(at + AT.angle, true);
    const lastAngle = records.getUint16(last + AT.angle, true);
    const source = records.getUint16(at + AT.source, true);
    const lastSource = records.getUint16(last + AT.source, true);
    const timeChanged =
      records.getInt32(at + AT.time, true) !== records.getInt32(last + AT.time, true) ||
      records.getInt32(at + AT.time + 4, true) !== records.getInt32(last + AT.time + 4, true)
        ? 1
        : 0;
    const changes =
      (rise < 2 ? rise : rise === 15 ? 2 : CHANGED.returnJump) |
      (returns >> 4 !== lastReturns >> 4 ? CHANGED.returns : 0) |
      (angle !== lastAngle ? CHANGED.angle : 0) |
      (timeChanged * CHANGED.time) |
      (source !== lastSource ? CHANGED.source : 0) |
      (previous !== this ? CHANGED.channel : 0);
    previous.announce(at, changes);

    if (changes & CHANGED.returns) plan.symbol(this.returnCounts.of(lastReturns >> 4), returns >> 4);
    if ((changes & CHANGED.returnJump) === CHANGED.returnJump) {
      if (timeChanged) plan.symbol(this.returnNumbers.of(lastReturns & 15), returns & 15);
      else plan.symbol(this.returnJumps, rise - 2);
    }
    this.positions.write(at, last, 2 * RETURN_CONTEXTS[returns] + timeChanged, returns & 15, returns >> 4);
    this.writeLabels(at, 2 * isFirst(returns) + isLast(returns), timeChanged);
    if (changes & CHANGED.angle) this.angles.write(lastAngle, angle, timeChanged);
    if (changes & CHANGED.source) this.sources.write(lastSource, source, 0);
    if (timeChanged) this.times.write(at + AT.time);
    this.timeChanged = timeChanged;
    this.last = at;
  }

  private announce(at: number, changes: number): void {
    const { bytes, last } = this;
    const { plan } = this.layers;
    const returns = bytes[last + AT.returns];
    plan.symbol(this.changes.of(isFirst(returns) + 2 * isLast(returns) + 4 * this.timeChanged), changes);
    if (changes & CHANGED.channel)
      plan.symbol(this.nextChannel, (channelOf(bytes, at) - channelOf(bytes, last) - 1) & 3);
  }

  /** `rank` is 3 for a pulse's only return, 2 for its first, 1 for its last and 0 for any other. */
  private writeLabels(at: number, rank: number, timeChanged: number): void {
    const { bytes, layers, last, lastIntensities } = this;
    layers.class?.symbol(
      this.classes.of(2 * (bytes[last + AT.class] & 31) + (rank === 3 ? 1 : 0)),
      bytes[at + AT.class],
    );
    layers.flags?.symbol(this.flags.of(flagsOf(bytes, last)), flagsOf(bytes, at));
    layers.userData?.symbol(this.userData.of(bytes[last + AT.userData] >> 2), bytes[at + AT.userData]);
    const intensity = this.records.getUint16(at + AT.intensity, true);
    this.intensities?.write(lastIntensities[2 * rank + timeChanged], intensity, rank);
    lastIntensities[2 * rank + timeChanged] = intensity;
  }
}

function isFirst(returns: number): number {
  return (returns & 15) === 1 ? 1 : 0;
}

function isLast(returns: number): number {
  return (returns & 15) >= returns >> 4 ? 1 : 0;
}

/** The flags' byte with the channel's two bits taken out. */
function flagsOf(bytes: Uint8Array, at: number): number {
  const flags = bytes[at + AT.flags];
  return (flags & 15) | ((flags >> 6) << 4);
}
