// The adaptive probabilities of LAZ's arithmetic coding. Few contexts occur in a chunk, so each model is made on its
// first use, and a slot holds its address.

export const SYMBOL_SHIFT: u32 = 15;
export const BIT_SHIFT: u32 = 13;

// Both kinds of model begin with these words.
const UNTIL_UPDATE: usize = 0;
const CYCLE: usize = 4;
const TOTAL: usize = 8;
const SYMBOLS: usize = 12;
const ZEROS: usize = 12;
/** Out of 2^13. */
export const ZERO_FRACTION: usize = 16;
/** A symbol that is so likely that a reader tries it first, with its start and the next. If none is, they are equal. */
export const LIKELY: usize = 16;
export const LIKELY_START: usize = 20;
export const LIKELY_END: usize = 24;
const LIKELY_SHARE: u32 = (7 << SYMBOL_SHIFT) / 8;
/** Every sixteenth of the starts, less the first. */
export const GROUP_STARTS: usize = 32;
/** uint16: where each symbol's share of 2^15 begins. Its count lies as far before the model. */
export const STARTS: usize = 96;
/** Follows the last start. */
export const NO_START: u32 = 0xffff;

let free: usize = 0;

export function startModels(at: usize): void {
  free = at;
}

export function takeZeros(bytes: usize): usize {
  const at = free;
  free += (bytes + 15) & ~15;
  memory.fill(at, 0, bytes);
  return at;
}

/** `latest` is the symbol that was counted last, which is as good a guess as any at the likeliest. */
function updateSymbols(model: usize, latest: u32): void {
  const symbols = load<u32>(model, SYMBOLS);
  const cycle = load<u32>(model, CYCLE);
  let total = load<u32>(model, TOTAL) + cycle;
  if (total > 1 << SYMBOL_SHIFT) {
    total = 0;
    for (let at = model - 2 * symbols; at < model; at += 2) {
      store<u16>(at, (u32(load<u16>(at)) + 1) >> 1);
      total += load<u16>(at);
    }
  }
  const scale = u32(0x80000000) / total;
  for (let at: usize = 0, sum: u32 = 0; at < 2 * symbols; at += 2) {
    store<u16>(model + at, (scale * sum) >> (31 - SYMBOL_SHIFT), STARTS);
    sum += load<u16>(model - 2 - at);
  }
  for (let group: u32 = 1; group * 16 < symbols; group++)
    store<u16>(model + 2 * group - 2, load<u16>(model + 32 * group, STARTS), GROUP_STARTS);
  const start = u32(load<u16>(model + 2 * latest, STARTS));
  const end = u32(load<u16>(model + 2 * latest, STARTS + 2));
  store<u32>(model, latest, LIKELY);
  store<u32>(model, start, LIKELY_START);
  store<u32>(model, end - start >= LIKELY_SHARE && latest + 1 < symbols ? end : start, LIKELY_END);
  const next = min((5 * cycle) >> 2, (symbols + 6) << 3);
  store<u32>(model, total, TOTAL);
  store<u32>(model, next, CYCLE);
  store<u32>(model, next, UNTIL_UPDATE);
}

function addSymbolModel(slot: usize, symbols: u32): usize {
  const rowBytes = 2 * ((symbols + 15) & ~15);
  const model = free + rowBytes;
  for (let at = free; at < model; at += 16) v128.store(at, i16x8.splat(1));
  free = model + STARTS + max<usize>(rowBytes, 64) + 16;
  for (let at = model + GROUP_STARTS; at < free; at += 16) v128.store(at, i16x8.splat(-1));
  store<u32>(model, symbols, SYMBOLS);
  store<u32>(model, symbols, CYCLE);
  store<u32>(model, 0, TOTAL);
  updateSymbols(model, 0);
  store<u32>(model, (symbols + 6) >> 1, CYCLE);
  store<u32>(model, (symbols + 6) >> 1, UNTIL_UPDATE);
  store<u32>(slot, model);
  return model;
}

export function symbolModelAt(slot: usize, symbols: u32): usize {
  const model = load<u32>(slot);
  return model ? model : addSymbolModel(slot, symbols);
}

export function countSymbol(model: usize, symbol: u32): void {
  store<u16>(model - 2 - 2 * symbol, load<u16>(model - 2 - 2 * symbol) + 1);
  const left = load<u32>(model, UNTIL_UPDATE) - 1;
  store<u32>(model, left, UNTIL_UPDATE);
  if (!left) updateSymbols(model, symbol);
}

export function bitModelAt(slot: usize): usize {
  if (!load<u32>(slot)) {
    const model = takeZeros(ZERO_FRACTION + 4);
    store<u32>(model, 4, UNTIL_UPDATE);
    store<u32>(model, 4, CYCLE);
    store<u32>(model, 2, TOTAL);
    store<u32>(model, 1, ZEROS);
    store<u32>(model, 1 << (BIT_SHIFT - 1), ZERO_FRACTION);
    store<u32>(slot, model);
  }
  return load<u32>(slot);
}

export function countBit(model: usize, bit: u32): void {
  let zeros = load<u32>(model, ZEROS) + 1 - bit;
  let left = load<u32>(model, UNTIL_UPDATE) - 1;
  if (!left) {
    let total = load<u32>(model, TOTAL) + load<u32>(model, CYCLE);
    if (total > 1 << BIT_SHIFT) {
      total = (total + 1) >> 1;
      zeros = (zeros + 1) >> 1;
      if (zeros === total) total++;
    }
    left = min<u32>((5 * load<u32>(model, CYCLE)) >> 2, 64);
    store<u32>(model, (zeros * (u32(0x80000000) / total)) >> (31 - BIT_SHIFT), ZERO_FRACTION);
    store<u32>(model, total, TOTAL);
    store<u32>(model, left, CYCLE);
  }
  store<u32>(model, zeros, ZEROS);
  store<u32>(model, left, UNTIL_UPDATE);
}
