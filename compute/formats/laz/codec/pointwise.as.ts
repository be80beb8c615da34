// The first 20 bytes of a record of point formats 0 to 3. In reading, a record starts as a copy of the last.
import { codeByte } from './bands.as';
import { codePosition, POSITION_BYTES } from './position.as';
import { codeInteger, codeSymbol, INTEGER_BYTES } from './stream.as';

enum At {
  Intensity = 12,
  Returns = 14,
  Class = 15,
  Angle = 16,
  UserData = 17,
  Source = 18,
}

enum Changed {
  Source = 1,
  UserData = 2,
  Angle = 4,
  Class = 8,
  Intensity = 16,
  Returns = 32,
}

const CHANGES: usize = POSITION_BYTES;
const ANGLES: usize = CHANGES + 4;
const RETURNS: usize = ANGLES + 4 * 2;
const CLASSES: usize = RETURNS + 4 * 256;
const USER_DATA: usize = CLASSES + 4 * 256;
const LAST_INTENSITIES: usize = USER_DATA + 4 * 256;
const INTENSITIES: usize = LAST_INTENSITIES + 2 * 16;
const SOURCES: usize = INTENSITIES + INTEGER_BYTES;
export const POINTWISE_BYTES: usize = SOURCES + INTEGER_BYTES;

function differs<T>(record: usize, last: usize, at: usize): u32 {
  return u32(load<T>(record + at) !== load<T>(last + at));
}

/** The byte's last value is its context. */
function codeLabel<Way>(stream: usize, slots: usize, record: usize, last: usize, at: usize): void {
  store<u8>(record + at, codeSymbol<Way>(stream, slots + 4 * usize(load<u8>(last + at)), 256, load<u8>(record + at)));
}

function contextOf(contexts: usize, record: usize): u32 {
  return load<u8>(contexts + (load<u8>(record, At.Returns) & 63));
}

function changesOf(state: usize, contexts: usize, record: usize, last: usize): u32 {
  const lastIntensity = load<u16>(state + 2 * contextOf(contexts, record), LAST_INTENSITIES);
  return (
    (Changed.Returns * differs<u8>(record, last, At.Returns)) |
    (Changed.Intensity * u32(load<u16>(record, At.Intensity) !== lastIntensity)) |
    (Changed.Class * differs<u8>(record, last, At.Class)) |
    (Changed.Angle * differs<u8>(record, last, At.Angle)) |
    (Changed.UserData * differs<u8>(record, last, At.UserData)) |
    (Changed.Source * differs<u16>(record, last, At.Source))
  );
}

export function codePointwiseCore<Way>(stream: usize, state: usize, contexts: usize, record: usize, last: usize): void {
  const changes = codeSymbol<Way>(
    stream,
    state + CHANGES,
    64,
    isSigned<Way>() ? 0 : changesOf(state, contexts, record, last),
  );
  if (changes & Changed.Returns) codeLabel<Way>(stream, state + RETURNS, record, last, At.Returns);
  const returns = u32(load<u8>(record, At.Returns));
  const context = contextOf(contexts, record);
  let intensity = i32(load<u16>(state + 2 * context, LAST_INTENSITIES));
  if (changes & Changed.Intensity)
    intensity = codeInteger<Way>(
      stream,
      state + INTENSITIES,
      16,
      min<u32>(context, 3),
      intensity,
      load<u16>(record, At.Intensity),
    );
  store<u16>(state + 2 * context, intensity, LAST_INTENSITIES);
  store<u16>(record, intensity, At.Intensity);
  if (changes & Changed.Class) codeLabel<Way>(stream, state + CLASSES, record, last, At.Class);
  if (changes & Changed.Angle)
    codeByte<Way>(stream, state + ANGLES + 4 * ((returns >> 6) & 1), record + At.Angle, load<u8>(last, At.Angle));
  if (changes & Changed.UserData) codeLabel<Way>(stream, state + USER_DATA, record, last, At.UserData);
  if (changes & Changed.Source) {
    const source = codeInteger<Way>(
      stream,
      state + SOURCES,
      16,
      0,
      load<u16>(last, At.Source),
      load<u16>(record, At.Source),
    );
    store<u16>(record, source, At.Source);
  }
  codePosition<Way>(stream, stream, state, record, last, context, returns & 7, (returns >> 3) & 7);
}
