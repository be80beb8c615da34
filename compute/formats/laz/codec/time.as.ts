// GPS times, whose bits are taken as 64-bit integers. Four sequences are followed, such as interleaved flight lines, and
// each time is coded as about a whole number of its sequence's steps.
import { codeInteger, codeRaw, codeSymbol, INTEGER_BYTES } from './stream.as';

const SEQUENCES: u32 = 4;
const MOST_STEPS = 500;
const MOST_STEPS_BACK = 10;
/** The first symbol that is not a number of steps. */
const AFTER_STEPS: u32 = MOST_STEPS + MOST_STEPS_BACK + 1;
/** After this many gaps that are nothing like a sequence's step, the last becomes its step. */
const MAX_MISSES: u32 = 4;

// A sequence is its last time, and then these.
const STEP: usize = 8;
const MISSES: usize = 12;
const CURRENT: usize = 16 * SEQUENCES;
const NEWEST: usize = CURRENT + 4;
const WITHOUT_STEP: usize = NEWEST + 4;
const WITH_STEP: usize = WITHOUT_STEP + 4;
const GAPS: usize = WITH_STEP + 4;
export const TIME_BYTES: usize = GAPS + INTEGER_BYTES;

export function startTimes(state: usize, time: i64): void {
  store<i64>(state, time);
}

function sequenceAt(state: usize, ahead: u32): usize {
  return state + 16 * ((load<u32>(state, CURRENT) + ahead) % SEQUENCES);
}

function setStep(sequence: usize, step: i32): void {
  store<i32>(sequence, step, STEP);
  store<u32>(sequence, 0, MISSES);
}

function contextOf(steps: i32): u32 {
  if (steps > 0) return steps === 1 ? 1 : steps < 10 ? 2 : steps < MOST_STEPS ? 3 : 4;
  return steps === 0 ? 7 : steps > -MOST_STEPS_BACK ? 5 : 6;
}

function symbolFor(state: usize, time: i64, step: i32, repeats: u32, newSequence: u32): u32 {
  for (let ahead: u32 = 0; ahead < SEQUENCES; ahead++) {
    const gap = time - load<i64>(sequenceAt(state, ahead));
    if (gap !== i64(i32(gap))) continue;
    if (ahead) return newSequence + ahead;
    if (!gap && repeats) return step ? AFTER_STEPS : 0;
    if (!step) return repeats;
    const steps = i32(max<f64>(-MOST_STEPS_BACK, min<f64>(MOST_STEPS, floor(f64(gap) / f64(step) + 0.5))));
    return steps < 0 ? MOST_STEPS - steps : steps;
  }
  return newSequence;
}

function codeGap<Way>(stream: usize, state: usize, sequence: usize, symbol: i32, gap: i32): i32 {
  const step = load<i32>(sequence, STEP);
  const steps = symbol > MOST_STEPS ? MOST_STEPS - symbol : symbol;
  gap = codeInteger<Way>(stream, state + GAPS, 32, step ? contextOf(steps) : 0, steps * step, gap);
  const isMiss = steps === 0 || steps === MOST_STEPS || steps === -MOST_STEPS_BACK;
  const misses = steps === 1 ? 0 : load<u32>(sequence, MISSES) + u32(isMiss);
  if (!step || misses === MAX_MISSES) setStep(sequence, gap);
  else store<u32>(sequence, misses, MISSES);
  return gap;
}

/** `repeats` is 1 where a repeated time has a symbol here, and 0 where the point's own flags say so. */
export function codeTime<Way>(stream: usize, state: usize, repeats: u32, time: i64): i64 {
  // Only a damaged stream keeps changing its sequence.
  for (let tries: u32 = 0; tries < SEQUENCES; tries++) {
    const sequence = sequenceAt(state, 0);
    const step = load<i32>(sequence, STEP);
    const last = load<i64>(sequence);
    const newSequence = repeats + (step ? AFTER_STEPS : 1);
    const chosen = isSigned<Way>() ? 0 : symbolFor(state, time, step, repeats, newSequence);
    const symbol = codeSymbol<Way>(stream, state + (step ? WITH_STEP : WITHOUT_STEP), newSequence + SEQUENCES, chosen);
    if (symbol > newSequence) {
      store<u32>(state, (load<u32>(state, CURRENT) + symbol - newSequence) % SEQUENCES, CURRENT);
      continue;
    }
    if (symbol === newSequence) {
      const high = codeInteger<Way>(stream, state + GAPS, 32, 8, i32(last >> 32), i32(time >> 32));
      time = (i64(high) << 32) | i64(codeRaw<Way>(stream, 32, u32(time)));
      store<u32>(state, (load<u32>(state, NEWEST) + 1) % SEQUENCES, NEWEST);
      store<u32>(state, load<u32>(state, NEWEST), CURRENT);
      setStep(sequenceAt(state, 0), 0);
    } else if (repeats && symbol === (step ? AFTER_STEPS : 0)) time = last;
    else time = last + i64(codeGap<Way>(stream, state, sequence, symbol, i32(time - last)));
    store<i64>(sequenceAt(state, 0), time);
    break;
  }
  return time;
}
