import type { ArithmeticEncoder } from './arithmetic-encoder.ts';
import { IntegerEncoder } from './integer-encoder.ts';

const RETURN_CONTEXTS = 16;
const HEIGHT_CONTEXTS = 8;
/** Five values in ascending order, then whether the least is the next to make way. */
const WINDOW = 6;

/** Predicts steps in x and y by the median of recent ones, and z by the last return that was as far from its pulse's end. */
export class PositionEncoder {
  private readonly x: IntegerEncoder;
  private readonly y: IntegerEncoder;
  private readonly z: IntegerEncoder;
  private readonly windows = new Int32Array(2 * WINDOW * RETURN_CONTEXTS);
  private readonly heights: Int32Array;

  constructor(
    private readonly records: DataView,
    planStream: ArithmeticEncoder,
    heightStream: ArithmeticEncoder,
    firstHeight: number,
  ) {
    this.x = new IntegerEncoder(planStream, 32, 2);
    this.y = new IntegerEncoder(planStream, 32, 22);
    this.z = new IntegerEncoder(heightStream, 32, 20);
    this.heights = new Int32Array(HEIGHT_CONTEXTS).fill(firstHeight);
  }

  /** `at` and `last` are the offsets of the record and of the one that it follows. */
  write(at: number, last: number, context: number, returnNumber: number, returns: number): void {
    const { records, windows, heights } = this;
    const single = returns === 1 ? 1 : 0;
    const forX = 2 * WINDOW * context;
    const forY = forX + WINDOW;
    const stepX = (records.getInt32(at, true) - records.getInt32(last, true)) | 0;
    const stepY = (records.getInt32(at + 4, true) - records.getInt32(last + 4, true)) | 0;
    const bitsX = this.x.write(windows[forX + 2], stepX, single);
    const bitsY = this.y.write(windows[forY + 2], stepY, single + (Math.min(bitsX, 20) & ~1));
    slide(windows, forX, stepX);
    slide(windows, forY, stepY);
    const level = Math.min(Math.abs(returns - returnNumber), HEIGHT_CONTEXTS - 1);
    const height = records.getInt32(at + 8, true);
    this.z.write(heights[level], height, single + (Math.min((bitsX + bitsY) >> 1, 18) & ~1));
    heights[level] = height;
  }
}

/** A value takes the place of the window's greatest or least, and the end changes when it falls on that end's side. */
function slide(windows: Int32Array, start: number, value: number): void {
  const median = windows[start + 2];
  let at = start;
  if (windows[start + 5] === 0) {
    for (at += 4; at > start && windows[at - 1] > value; at--) windows[at] = windows[at - 1];
    if (value >= median) windows[start + 5] = 1;
  } else {
    for (; at < start + 4 && windows[at + 1] < value; at++) windows[at] = windows[at + 1];
    if (value <= median) windows[start + 5] = 0;
  }
  windows[at] = value;
}
