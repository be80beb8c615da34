// Point formats 0 to 3: every field of every point goes into one stream.
import { dataViewOf } from '../../../core/scalars.ts';
import { joinBytes } from '../../io/files.ts';
import { POINT_FORMATS } from '../../las/point-formats.ts';
import { ContextModels, SymbolModel } from '../models.ts';
import { ArithmeticEncoder } from './arithmetic-encoder.ts';
import { ByteEncoder, ColorEncoder } from './band-encoders.ts';
import { IntegerEncoder } from './integer-encoder.ts';
import { PositionEncoder } from './position-encoder.ts';
import { TimeEncoder } from './time-encoder.ts';

const AT = { intensity: 12, returns: 14, class: 15, angle: 16, userData: 17, source: 18, time: 20 } as const;
const CHANGED = { source: 1, userData: 2, angle: 4, class: 8, intensity: 16, returns: 32 } as const;
/** The format's context for each return number (across) of each number of returns (down). */
const RETURN_CONTEXTS: Readonly<Uint8Array> = Uint8Array.from(
  ['fedcba98', 'e0136aa9', 'd1247bba', 'c3458ccb', 'b6789ddc', 'aabcdeed', '9abcdefe', '89abcdef'].join(''),
  (digit) => Number.parseInt(digit, 16),
);

export function encodePointwiseChunk(bytes: Uint8Array, pointFormat: number, stride: number): Uint8Array {
  const stream = new ArithmeticEncoder();
  encodeAfterFirst(bytes, pointFormat, stride, stream);
  return joinBytes([bytes.subarray(0, stride), stream.finish()]);
}

function encodeAfterFirst(bytes: Uint8Array, pointFormat: number, stride: number, stream: ArithmeticEncoder): void {
  const extrasAt = POINT_FORMATS[pointFormat].bytes;
  const colorAt = extrasAt - 6;
  const core = new CoreEncoder(bytes, stream);
  const time = pointFormat & 1 ? new TimeEncoder(dataViewOf(bytes), stream, AT.time, 1) : undefined;
  const color = pointFormat & 2 ? new ColorEncoder(bytes, stream) : undefined;
  const extras = Array.from({ length: stride - extrasAt }, () => new ByteEncoder(bytes, stream));
  for (let last = 0, at = stride; at < bytes.length; last = at, at += stride) {
    core.write(at, last);
    time?.write(at + AT.time);
    color?.write(at + colorAt, last + colorAt);
    for (let byte = 0; byte < extras.length; byte++) extras[byte].write(at + extrasAt + byte, last + extrasAt + byte);
  }
}

/** The first 20 bytes of a record. */
class CoreEncoder {
  private readonly records: DataView;
  private readonly changes = new SymbolModel(64);
  private readonly returns = new ContextModels(256, 256);
  private readonly classes = new ContextModels(256, 256);
  private readonly angles = new ContextModels(2, 256);
  private readonly userData = new ContextModels(256, 256);
  private readonly lastIntensities = new Uint16Array(16);
  private readonly intensities: IntegerEncoder;
  private readonly sources: IntegerEncoder;
  private readonly positions: PositionEncoder;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly stream: ArithmeticEncoder,
  ) {
    this.records = dataViewOf(bytes);
    this.intensities = new IntegerEncoder(stream, 16, 4);
    this.sources = new IntegerEncoder(stream, 16, 1);
    this.positions = new PositionEncoder(this.records, stream, stream, 0);
  }

  write(at: number, last: number): void {
    const { bytes, records, stream, lastIntensities } = this;
    const returns = bytes[at + AT.returns];
    const context = RETURN_CONTEXTS[returns & 63];
    const intensity = records.getUint16(at + AT.intensity, true);
    const source = records.getUint16(at + AT.source, true);
    const lastSource = records.getUint16(last + AT.source, true);
    const turn = (bytes[at + AT.angle] - bytes[last + AT.angle]) & 255;
    const changes =
      (returns !== bytes[last + AT.returns] ? CHANGED.returns : 0) |
      (intensity !== lastIntensities[context] ? CHANGED.intensity : 0) |
      (bytes[at + AT.class] !== bytes[last + AT.class] ? CHANGED.class : 0) |
      (turn !== 0 ? CHANGED.angle : 0) |
      (bytes[at + AT.userData] !== bytes[last + AT.userData] ? CHANGED.userData : 0) |
      (source !== lastSource ? CHANGED.source : 0);
    stream.symbol(this.changes, changes);
    if (changes & CHANGED.returns) stream.symbol(this.returns.of(bytes[last + AT.returns]), returns);
    if (changes & CHANGED.intensity) this.intensities.write(lastIntensities[context], intensity, Math.min(context, 3));
    if (changes & CHANGED.class) stream.symbol(this.classes.of(bytes[last + AT.class]), bytes[at + AT.class]);
    if (changes & CHANGED.angle) stream.symbol(this.angles.of((returns >> 6) & 1), turn);
    if (changes & CHANGED.userData) stream.symbol(this.userData.of(bytes[last + AT.userData]), bytes[at + AT.userData]);
    if (changes & CHANGED.source) this.sources.write(lastSource, source, 0);
    lastIntensities[context] = intensity;
    this.positions.write(at, last, context, returns & 7, (returns >> 3) & 7);
  }
}
