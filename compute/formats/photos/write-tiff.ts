const TYPE = { text: 2, short: 3, long: 4 };
const HEADER_BYTES = 192;
const NO_DATA_AT = 176;

/** The start of an uncompressed TIFF of one 32-bit band. Its rows follow, from the top down, in little-endian order. */
export function tiffHeader(width: number, height: number, type: 'float32' | 'uint32', noData: number): Uint8Array {
  const noDataText = `${noData}\0`;
  const entries = [
    [256, TYPE.long, width],
    [257, TYPE.long, height],
    [258, TYPE.short, 32], // bits to a sample
    [259, TYPE.short, 1], // no compression
    [262, TYPE.short, 1], // zero is black
    [273, TYPE.long, HEADER_BYTES], // where the one strip starts
    [277, TYPE.short, 1], // samples to a pixel
    [278, TYPE.long, height], // rows to a strip
    [279, TYPE.long, 4 * width * height],
    [339, TYPE.short, type === 'float32' ? 3 : 1],
    [42113, TYPE.text, NO_DATA_AT, noDataText.length], // GDAL's no-data value
  ];
  const bytes = new Uint8Array(HEADER_BYTES);
  const view = new DataView(bytes.buffer);
  bytes.set([0x49, 0x49, 42, 0, 8, 0, 0, 0, entries.length]);
  for (const [index, [tag, kind, value, count = 1]] of entries.entries()) {
    const at = 10 + 12 * index;
    view.setUint16(at, tag, true);
    view.setUint16(at + 2, kind, true);
    view.setUint32(at + 4, count, true);
    view.setUint32(at + 8, value, true);
  }
  // A value of up to four bytes goes in its entry, in place of an offset.
  const textAt = noDataText.length > 4 ? NO_DATA_AT : 10 + 12 * entries.length - 4;
  bytes.set(new TextEncoder().encode(noDataText), textAt);
  return bytes;
}
