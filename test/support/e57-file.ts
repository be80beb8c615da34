// Writes E57 files bit by bit, as ASTM E2807 lays them out.
const PAGE_DATA = 1020;

export interface TestChannel {
  name: string;
  values: number[];
  /** Absent for a float. */
  range?: [number, number];
  scale?: number;
  offset?: number;
  isSingle?: boolean;
}

export interface TestScan {
  channels: TestChannel[];
  xml?: string;
}

function crc32c(bytes: Uint8Array) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc;
}

function streamOf({ values, range, isSingle }: TestChannel) {
  if (!range) return Buffer.from((isSingle ? Float32Array : Float64Array).from(values).buffer);
  const bits = Math.ceil(Math.log2(range[1] - range[0] + 1));
  const bytes = Buffer.alloc(Math.ceil((values.length * bits) / 8));
  for (const [index, value] of values.entries()) {
    for (let bit = 0, at = index * bits, rest = value - range[0]; bit < bits; bit++, at++, rest = Math.floor(rest / 2))
      bytes[at >> 3] |= (rest % 2) << (at & 7);
  }
  return bytes;
}

function channelXml({ name, range, scale, offset = 0, isSingle }: TestChannel) {
  if (!range) return `<${name} type="Float"${isSingle ? ' precision="single"' : ''}/>`;
  const type = scale ? `"ScaledInteger" scale="${scale}" offset="${offset}"` : '"Integer"';
  return `<${name} type=${type} minimum="${range[0]}" maximum="${range[1]}"/>`;
}

/** Streams are cut between any two bytes, and an empty packet follows each full one. */
function packetsOf(streams: Buffer[]) {
  const count = Math.ceil(Buffer.concat(streams).length / 20_000);
  return Array.from({ length: count }, (_, index) => {
    const parts = streams.map((bytes) =>
      bytes.subarray((index * bytes.length) / count, ((index + 1) * bytes.length) / count),
    );
    const header = Buffer.from(Uint16Array.from([1, 0, parts.length, ...parts.map(({ length }) => length)]).buffer);
    const packet = Buffer.concat([header, ...parts], 4 * Math.ceil(Buffer.concat([header, ...parts]).length / 4));
    packet.writeUInt16LE(packet.length - 1, 2);
    return Buffer.concat([packet, Buffer.from([2, 0, 3, 0])]);
  });
}

export function e57File(scans: TestScan[], rootXml = '') {
  const physical = (logical: number) => BigInt(logical + 4 * Math.floor(logical / PAGE_DATA));
  const header = Buffer.alloc(48);
  const parts = [header];
  const children = scans.map(({ channels, xml = '' }) => {
    const start = Buffer.concat(parts).length;
    const section = Buffer.concat([Buffer.alloc(32), ...packetsOf(channels.map(streamOf))]);
    section[0] = 1;
    section.writeBigUInt64LE(BigInt(section.length), 8);
    section.writeBigUInt64LE(physical(start + 32), 16);
    parts.push(section);
    return `<vectorChild type="Structure">${xml}<points type="CompressedVector" fileOffset="${physical(start)}" recordCount="${channels[0].values.length}"><prototype type="Structure">${channels.map(channelXml).join('')}</prototype><codecs type="Vector"/></points></vectorChild>`;
  });
  const xml = Buffer.from(
    `<?xml version="1.0"?><e57Root type="Structure">${rootXml}<data3D type="Vector">${children.join('')}</data3D></e57Root>`,
  );
  const xmlStart = Buffer.concat(parts).length;
  const pages = Math.ceil((xmlStart + xml.length) / PAGE_DATA);
  header.write('ASTM-E57\x01');
  for (const [index, value] of [1024 * pages, physical(xmlStart), xml.length, 1024].entries())
    header.writeBigUInt64LE(BigInt(value), 16 + 8 * index);
  const logical = Buffer.concat([...parts, xml], pages * PAGE_DATA);
  const bytes = Buffer.alloc(1024 * pages);
  for (let page = 0; page < pages; page++) {
    const data = logical.subarray(page * PAGE_DATA, (page + 1) * PAGE_DATA);
    bytes.set(data, 1024 * page);
    bytes.writeInt32BE(crc32c(data), 1024 * page + PAGE_DATA);
  }
  return bytes;
}
