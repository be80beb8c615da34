/** An NTv2 file over 8° to 10° E and 48° to 50° N, from Bessel's ellipsoid. `shift` gives seconds of arc east and north. */
export function ntv2(shift: (longitude: number, latitude: number) => number[]) {
  const bytes = Buffer.alloc(2 * 176 + 9 * 16);
  bytes.write('NUM_OREC');
  bytes.write('SECONDS', 56);
  for (const [record, value] of [11, 11, 1].entries()) bytes.writeInt32LE(value, 16 * record + 8);
  for (const [index, value] of [6377397.155, 6356078.963, 6378137, 6356752.314].entries())
    bytes.writeDoubleLE(value, 16 * (7 + index) + 8);
  for (const [index, degrees] of [48, 50, -10, -8, 1, 1].entries())
    bytes.writeDoubleLE(3600 * degrees, 176 + 16 * (4 + index) + 8);
  bytes.writeInt32LE(9, 176 + 168);
  for (let node = 0; node < 9; node++) {
    const [east, north] = shift(10 - (node % 3), 48 + Math.floor(node / 3));
    bytes.writeFloatLE(north, 352 + 16 * node);
    bytes.writeFloatLE(-east, 356 + 16 * node);
  }
  return bytes;
}

/** A GTX geoid over the same area. */
export function gtx(height: (longitude: number, latitude: number) => number) {
  const bytes = Buffer.alloc(40 + 9 * 4);
  for (const [index, value] of [48, 8, 1, 1].entries()) bytes.writeDoubleBE(value, 8 * index);
  for (const at of [32, 36]) bytes.writeInt32BE(3, at);
  for (let node = 0; node < 9; node++)
    bytes.writeFloatBE(height(8 + (node % 3), 48 + Math.floor(node / 3)), 40 + 4 * node);
  return bytes;
}
