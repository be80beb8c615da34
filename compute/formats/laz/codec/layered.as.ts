// The first 30 bytes of a record of point formats 6 to 8. Each field has a stream of its own, its layer, which is absent
// if the field never changes. Each channel of a scanner has its own models, and predicts a point from its own last one.
import { takeZeros } from './models.as';
import { codePosition, POSITION_BYTES, startPositions } from './position.as';
import { codeInteger, codeSymbol, INTEGER_BYTES } from './stream.as';
import { codeTime, startTimes, TIME_BYTES } from './time.as';

export const CHANNELS: u32 = 4;

enum At {
  Z = 8,
  Intensity = 12,
  Returns = 14,
  Flags = 15,
  Class = 16,
  UserData = 17,
  Angle = 18,
  Source = 20,
  Time = 22,
}

/** Each is the offset of a stream's address among the layers. */
enum Layer {
  Plan = 0,
  Height = 4,
  Class = 8,
  Flags = 12,
  Intensity = 16,
  Angle = 20,
  UserData = 24,
  Source = 28,
  Time = 32,
}

/** The lowest two bits say whether the return number stayed, rose by one, fell by one or jumped. */
enum Changed {
  ReturnJump = 3,
  Returns = 4,
  Angle = 8,
  Time = 16,
  Source = 32,
  Channel = 64,
}

// A channel's state is its last record, and then these.
const TIME_CHANGED: usize = 32;
const LAST_INTENSITIES: usize = 48;
const POSITIONS: usize = 64;
const TIMES: usize = POSITIONS + POSITION_BYTES;
const CHANGES: usize = TIMES + TIME_BYTES;
const NEXT_CHANNEL: usize = CHANGES + 4 * 8;
const RETURN_JUMPS: usize = NEXT_CHANNEL + 4;
const RETURN_COUNTS: usize = RETURN_JUMPS + 4;
const RETURN_NUMBERS: usize = RETURN_COUNTS + 4 * 16;
const CLASSES: usize = RETURN_NUMBERS + 4 * 16;
const FLAGS: usize = CLASSES + 4 * 64;
const USER_DATA: usize = FLAGS + 4 * 64;
const INTENSITIES: usize = USER_DATA + 4 * 64;
const ANGLES: usize = INTENSITIES + INTEGER_BYTES;
const SOURCES: usize = ANGLES + INTEGER_BYTES;
const CHANNEL_BYTES: usize = SOURCES + INTEGER_BYTES;

export function channelOf(record: usize): u32 {
  return (load<u8>(record, At.Flags) >> 4) & 3;
}

function copyCore(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 14), 14);
}

/** Makes the state of a channel, whose first point `record` predicts, and puts its address among the `channels`. */
export function startChannel(channels: usize, channel: u32, record: usize): usize {
  const state = takeZeros(CHANNEL_BYTES);
  copyCore(state, record);
  store<u8>(state, (load<u8>(record, At.Flags) & 0xcf) | (channel << 4), At.Flags);
  v128.store(state, v128.load16_splat(record, At.Intensity), LAST_INTENSITIES);
  startPositions(state + POSITIONS, load<i32>(record, At.Z));
  startTimes(state + TIMES, load<i64>(record, At.Time));
  store<u32>(channels + 4 * channel, state);
  return state;
}

/** 3 for a pulse's only return, 2 for its first, 1 for its last and 0 for any other. */
function rankOf(returns: u32): u32 {
  return 2 * u32((returns & 15) === 1) + u32((returns & 15) >= returns >> 4);
}

/** The flags' byte with the channel's two bits taken out. */
function flagsOf(record: usize): u32 {
  const flags = u32(load<u8>(record, At.Flags));
  return (flags & 15) | ((flags >> 6) << 4);
}

function changesOf(record: usize, last: usize): u32 {
  const returns = u32(load<u8>(record, At.Returns));
  const lastReturns = u32(load<u8>(last, At.Returns));
  const rise = (returns - lastReturns) & 15;
  return (
    select<u32>(rise, Changed.ReturnJump - u32(rise === 15), rise < 2) |
    (Changed.Returns * u32(returns >> 4 !== lastReturns >> 4)) |
    (Changed.Angle * u32(load<u16>(record, At.Angle) !== load<u16>(last, At.Angle))) |
    (Changed.Time * u32(load<i64>(record, At.Time) !== load<i64>(last, At.Time))) |
    (Changed.Source * u32(load<u16>(record, At.Source) !== load<u16>(last, At.Source)))
  );
}

function codeReturns<Way>(plan: usize, state: usize, changes: u32, given: u32): u32 {
  const last = u32(load<u8>(state, At.Returns));
  const count =
    changes & Changed.Returns
      ? codeSymbol<Way>(plan, state + RETURN_COUNTS + 4 * (last >> 4), 16, given >> 4)
      : last >> 4;
  let number = last + (changes & 1) - ((changes >> 1) & 1);
  if ((changes & Changed.ReturnJump) === Changed.ReturnJump) {
    if (changes & Changed.Time)
      number = codeSymbol<Way>(plan, state + RETURN_NUMBERS + 4 * (last & 15), 16, given & 15);
    else number = last + 2 + codeSymbol<Way>(plan, state + RETURN_JUMPS, 13, (given - last - 2) & 15);
  }
  return (count << 4) | (number & 15);
}

function codeLabels<Way>(layers: usize, state: usize, record: usize, rank: u32): void {
  const classes = load<u32>(layers, Layer.Class);
  const flags = load<u32>(layers, Layer.Flags);
  const userData = load<u32>(layers, Layer.UserData);
  if (classes) {
    const context = 2 * (u32(load<u8>(state, At.Class)) & 31) + u32(rank === 3);
    store<u8>(
      record,
      codeSymbol<Way>(classes, state + CLASSES + 4 * context, 256, load<u8>(record, At.Class)),
      At.Class,
    );
  }
  if (flags) {
    const six = codeSymbol<Way>(flags, state + FLAGS + 4 * flagsOf(state), 64, flagsOf(record));
    store<u8>(record, (six & 15) | (channelOf(state) << 4) | ((six >> 4) << 6), At.Flags);
  }
  if (userData) {
    const slot = state + USER_DATA + (load<u8>(state, At.UserData) & ~3);
    store<u8>(record, codeSymbol<Way>(userData, slot, 256, load<u8>(record, At.UserData)), At.UserData);
  }
}

function codeShort<Way>(stream: usize, coder: usize, context: u32, at: usize, last: usize): void {
  if (stream) store<u16>(at, codeInteger<Way>(stream, coder, 16, context, load<u16>(last), load<u16>(at)));
}

/** `channel` is that of the record before, whose models announce this one. */
export function codeLayeredCore<Way>(
  layers: usize,
  channels: usize,
  contexts: usize,
  channel: u32,
  record: usize,
): void {
  const plan = load<u32>(layers, Layer.Plan);
  const previous = load<u32>(channels + 4 * channel);
  let changes: u32 = 0;
  if (!isSigned<Way>()) {
    const own = load<u32>(channels + 4 * channelOf(record));
    changes = changesOf(record, own ? own : previous) | (Changed.Channel * u32(own !== previous));
  }
  const before = rankOf(load<u8>(previous, At.Returns));
  const context = (before >> 1) + 2 * (before & 1) + 4 * load<u32>(previous, TIME_CHANGED);
  changes = codeSymbol<Way>(plan, previous + CHANGES + 4 * context, 128, changes);
  let state: usize = previous;
  if (changes & Changed.Channel) {
    const rise = codeSymbol<Way>(plan, previous + NEXT_CHANNEL, CHANNELS - 1, (channelOf(record) - channel - 1) & 3);
    channel = (channel + rise + 1) & 3;
    state = load<u32>(channels + 4 * channel);
    if (!state) state = startChannel(channels, channel, previous);
  }
  if (isSigned<Way>()) copyCore(record, state);

  const timeChanged = u32((changes & Changed.Time) !== 0);
  const returns = codeReturns<Way>(plan, state, changes, load<u8>(record, At.Returns));
  const rank = rankOf(returns);
  const heights = load<u32>(layers, Layer.Height);
  store<u8>(record, returns, At.Returns);
  codePosition<Way>(
    plan,
    heights,
    state + POSITIONS,
    record,
    state,
    2 * u32(load<u8>(contexts + returns)) + timeChanged,
    returns & 15,
    returns >> 4,
  );
  codeLabels<Way>(layers, state, record, rank);
  const lastIntensity = state + LAST_INTENSITIES + 4 * rank + 2 * timeChanged;
  inline.always(
    codeShort<Way>(load<u32>(layers, Layer.Intensity), state + INTENSITIES, rank, record + At.Intensity, lastIntensity),
  );
  store<u16>(lastIntensity, load<u16>(record, At.Intensity));
  if (changes & Changed.Angle)
    codeShort<Way>(load<u32>(layers, Layer.Angle), state + ANGLES, timeChanged, record + At.Angle, state + At.Angle);
  if (changes & Changed.Source)
    codeShort<Way>(load<u32>(layers, Layer.Source), state + SOURCES, 0, record + At.Source, state + At.Source);
  const times = load<u32>(layers, Layer.Time);
  if (timeChanged && times)
    store<i64>(record, codeTime<Way>(times, state + TIMES, 0, load<i64>(record, At.Time)), At.Time);
  store<u32>(state, timeChanged, TIME_CHANGED);
  copyCore(state, record);
}
