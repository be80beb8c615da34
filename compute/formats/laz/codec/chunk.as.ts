// Codes the records of one chunk after its first, which is stored as it is.
import { copyBytes } from '../../../geometry/cloud/fields.as';
import { COLOR_SLOTS, codeByte, codeColor, codeInfrared, INFRARED_SLOTS } from './bands.as';
import { CHANNELS, channelOf, codeLayeredCore, startChannel } from './layered.as';
import { startModels, takeZeros } from './models.as';
import { codePointwiseCore, POINTWISE_BYTES } from './pointwise.as';
import { codeInteger, INTEGER_BYTES, Reading, Writing } from './stream.as';
import { codeTime, startTimes, TIME_BYTES } from './time.as';

export { closeWriter, isOverrun, openReader, openWriter } from './stream.as';

const FIRST_LAYERED_FORMAT = 6;
const POINTWISE_CORE_BYTES: usize = 20;
const LAYERED_CORE_BYTES: usize = 30;
const CORE_LAYERS: usize = 9;

let format = 0;
let stride: usize = 0;
let contexts: usize = 0;
/** The address of each layer's stream, or zero. A pointwise chunk has one. */
let layers: usize = 0;
/** A pointwise chunk's state, or the address of each channel's. */
let core: usize = 0;
let times: usize = 0;
let channel: u32 = 0;
/** For each context, the address of its last record, which the slots of its bands' models follow. */
let bands: usize = 0;
let bandContext: u32 = 0;

function startBands(context: u32, record: usize): usize {
  const last = takeZeros(stride + 4 * (COLOR_SLOTS + INFRARED_SLOTS + stride));
  copyBytes(last, record, stride);
  store<u32>(bands + 4 * context, last);
  return last;
}

/** Begins a chunk with its first record. Models and streams are made from the address `free` on. */
export function startChunk(
  pointFormat: i32,
  bytes: usize,
  table: usize,
  streams: usize,
  first: usize,
  free: usize,
): void {
  format = pointFormat;
  stride = bytes;
  contexts = table;
  layers = streams;
  startModels(free);
  bands = takeZeros(4 * CHANNELS);
  if (format < FIRST_LAYERED_FORMAT) {
    channel = 0;
    core = takeZeros(POINTWISE_BYTES);
    times = takeZeros(TIME_BYTES);
    startTimes(times, load<i64>(first + POINTWISE_CORE_BYTES));
  } else {
    channel = channelOf(first);
    core = takeZeros(4 * CHANNELS);
    startChannel(core, channel, first);
  }
  bandContext = channel;
  startBands(channel, first);
}

function codePointwise<Way>(record: usize, end: usize): void {
  const stream = load<u32>(layers);
  const kept = load<u32>(bands);
  const slots = kept + stride;
  let last: usize = kept;
  for (; record < end; last = record, record += stride) {
    if (isSigned<Way>()) inline.always(copyBytes(record, last, stride));
    codePointwiseCore<Way>(stream, core, contexts, record, last);
    let at = POINTWISE_CORE_BYTES;
    if (format & 1) {
      store<i64>(record + at, codeTime<Way>(stream, times, 1, load<i64>(record + at)));
      at += 8;
    }
    if (format & 2) {
      codeColor<Way>(stream, slots, record + at, last + at);
      at += 6;
    }
    for (; at < stride; at++) codeByte<Way>(stream, slots + 4 * at, record + at, load<u8>(last + at));
  }
  copyBytes(kept, last, stride);
}

/**
 * Version 3 of the compression has two quirks that every decoder expects. A band's context is the scanner channel only
 * where that has just changed, and otherwise 0. And a context that was met before goes on from the last one's value.
 */
function codeLayeredBands<Way>(record: usize, context: u32): void {
  let last: usize = load<u32>(bands + 4 * bandContext);
  if (!load<u32>(bands + 4 * context)) last = startBands(context, last);
  bandContext = context;
  const slots = load<u32>(bands + 4 * context) + stride;
  let at = LAYERED_CORE_BYTES;
  let layer = layers + 4 * CORE_LAYERS;
  if (isSigned<Way>()) inline.always(copyBytes(record + at, last + at, stride - at));
  if (format > FIRST_LAYERED_FORMAT) {
    if (load<u32>(layer)) codeColor<Way>(load<u32>(layer), slots, record + at, last + at);
    at += 6;
    layer += 4;
  }
  if (format > FIRST_LAYERED_FORMAT + 1) {
    if (load<u32>(layer)) codeInfrared<Way>(load<u32>(layer), slots + 4 * COLOR_SLOTS, record + at, last + at);
    at += 2;
    layer += 4;
  }
  for (; at < stride; at++, layer += 4)
    if (load<u32>(layer)) codeByte<Way>(load<u32>(layer), slots + 4 * at, record + at, load<u8>(last + at));
  inline.always(copyBytes(last, record, stride));
}

function codeLayered<Way>(record: usize, end: usize): void {
  for (; record < end; record += stride) {
    const before = channel;
    codeLayeredCore<Way>(layers, core, contexts, before, record);
    channel = channelOf(record);
    if (stride > LAYERED_CORE_BYTES) codeLayeredBands<Way>(record, channel === before ? 0 : channel);
  }
}

export function readRecords(first: usize, end: usize): void {
  if (format < FIRST_LAYERED_FORMAT) codePointwise<Reading>(first, end);
  else codeLayered<Reading>(first, end);
}

export function writeRecords(first: usize, end: usize): void {
  if (format < FIRST_LAYERED_FORMAT) codePointwise<Writing>(first, end);
  else codeLayered<Writing>(first, end);
}

// A file's table of chunks is a stream of integers.

export function startIntegers(free: usize): void {
  startModels(free);
  core = takeZeros(INTEGER_BYTES);
}

export function readInteger(stream: usize, context: u32, prediction: i32): i32 {
  return codeInteger<Reading>(stream, core, 32, context, prediction, 0);
}

export function writeInteger(stream: usize, context: u32, prediction: i32, value: i32): void {
  codeInteger<Writing>(stream, core, 32, context, prediction, value);
}
