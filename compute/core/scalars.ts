export const MEGABYTE = 2 ** 20;

const NUMBER_ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type NumberType = keyof typeof NUMBER_ARRAYS;
/** 64-bit integers are carried bit for bit, and become float64 only where they are used as numbers. */
export type ScalarType = NumberType | 'int64' | 'uint64';

export type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export const SCALAR_BYTES: Record<ScalarType, number> = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  float32: 4,
  int64: 8,
  uint64: 8,
  float64: 8,
};

export function isFloat(type: ScalarType): boolean {
  return type === 'float32' || type === 'float64';
}

export function isNumberType(type: ScalarType): type is NumberType {
  return type in NUMBER_ARRAYS;
}

/** The least and greatest value of a type. */
export function scalarLimits(type: ScalarType): [number, number] {
  if (isFloat(type)) return [-Infinity, Infinity];
  const span = 2 ** (8 * SCALAR_BYTES[type]);
  return type.startsWith('u') ? [0, span - 1] : [-span / 2, span / 2 - 1];
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function dataViewOf(view: ArrayBufferView): DataView {
  return new DataView(view.buffer, view.byteOffset, view.byteLength);
}

export function newNumbers(type: NumberType, length: number): NumberArray {
  return new NUMBER_ARRAYS[type](length);
}

/** Views aligned bytes as numbers. Only 64-bit integers are copied. */
export function asNumbers(type: ScalarType, bytes: Uint8Array): NumberArray {
  const buffer = bytes.buffer as ArrayBuffer;
  const length = bytes.length / SCALAR_BYTES[type];
  if (isNumberType(type)) return new NUMBER_ARRAYS[type](buffer, bytes.byteOffset, length);
  const wide = new (type === 'int64' ? BigInt64Array : BigUint64Array)(buffer, bytes.byteOffset, length);
  return Float64Array.from(wide as Iterable<bigint>, Number);
}

export function readScalar(view: DataView, at: number, type: NumberType, littleEndian = true): number {
  switch (type) {
    case 'int8':
      return view.getInt8(at);
    case 'uint8':
      return view.getUint8(at);
    case 'int16':
      return view.getInt16(at, littleEndian);
    case 'uint16':
      return view.getUint16(at, littleEndian);
    case 'int32':
      return view.getInt32(at, littleEndian);
    case 'uint32':
      return view.getUint32(at, littleEndian);
    case 'float32':
      return view.getFloat32(at, littleEndian);
    case 'float64':
      return view.getFloat64(at, littleEndian);
  }
}

export function writeScalar(view: DataView, at: number, type: NumberType, value: number): void {
  if (type === 'float32') view.setFloat32(at, value, true);
  else if (type === 'float64') view.setFloat64(at, value, true);
  else if (type === 'uint8' || type === 'int8') view.setUint8(at, value);
  else if (type === 'uint16' || type === 'int16') view.setUint16(at, value, true);
  else view.setUint32(at, value, true);
}
