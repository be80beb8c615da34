import type { ScalarType } from '../../core/scalars.ts';

/** The first name is the one that is written. MetaImage's long has 32 bits on every system. */
export const ELEMENT_TYPES: Record<ScalarType, string[]> = {
  int8: ['MET_CHAR'],
  uint8: ['MET_UCHAR'],
  int16: ['MET_SHORT'],
  uint16: ['MET_USHORT'],
  int32: ['MET_INT', 'MET_LONG'],
  uint32: ['MET_UINT', 'MET_ULONG'],
  int64: ['MET_LONG_LONG'],
  uint64: ['MET_ULONG_LONG'],
  float32: ['MET_FLOAT'],
  float64: ['MET_DOUBLE'],
};
