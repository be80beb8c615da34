// A change to a checked or compressed file is nearly always caught by the container. These let one be made inside it.
import { crc32, deflateRawSync, gunzipSync, gzipSync } from 'node:zlib';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js/lib/zip-core-native.js';
import { hasSignature } from '../../compute/formats/io/files.ts';
import type { Files } from './memory.ts';

export interface Container {
  parts: Files;
  pack: (parts: Files) => Uint8Array;
}

export async function containerOf(bytes: Uint8Array): Promise<Container | undefined> {
  if (hasSignature(bytes, 'PK\x03\x04')) return { parts: await unzipped(bytes), pack: zipped };
  if (hasSignature(bytes, '\x1f\x8b')) return { parts: { all: gunzipSync(bytes) }, pack: ({ all }) => gzipSync(all) };
  if (hasSignature(bytes, 'ASTM-E57')) return { parts: { all: bytes }, pack: ({ all }) => withPageChecksums(all) };
  if (hasSignature(bytes, 'glTF')) {
    const end = 20 + Buffer.from(bytes).readUInt32LE(12);
    return { parts: { json: bytes.subarray(20, end), rest: bytes.subarray(end) }, pack: glbOf };
  }
  return undefined;
}

export async function unzipped(bytes: Uint8Array): Promise<Files> {
  const parts: Files = {};
  for (const entry of await new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false }).getEntries())
    if (!entry.directory) parts[entry.filename] = await entry.getData(new Uint8ArrayWriter());
  return parts;
}

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

/** Parts over `deflateOver` bytes are compressed. */
export function zipped(parts: Files, deflateOver = 65_536): Uint8Array {
  const [entries, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const [path, plain] of Object.entries(parts)) {
    const [name, body] = [Buffer.from(path), plain.length > deflateOver ? deflateRawSync(plain) : plain];
    const version = Buffer.from([20, 0, 0, 0, body === plain ? 0 : 8, 0]);
    const fields = Buffer.concat([version, words(0x210000, crc32(plain), body.length, plain.length, name.length)]);
    const entry = Buffer.concat([words(0x04034b50), fields, name, body]);
    directory.push(words(0x02014b50), version.subarray(0, 2), fields, Buffer.alloc(10), words(offset), name);
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = words(0x06054b50, 0, 0x10001 * entries.length, listing.length, offset);
  return Buffer.concat([...entries, listing, end, Buffer.alloc(2)]);
}

function glbOf({ json, rest }: Files): Uint8Array {
  const text = Buffer.concat([json, Buffer.alloc(-json.length & 3, ' ')]);
  return Buffer.concat([words(0x46546c67, 2, 20 + text.length + rest.length, text.length, 0x4e4f534a), text, rest]);
}

function withPageChecksums(bytes: Uint8Array): Uint8Array {
  const pages = Buffer.concat([bytes], 1024 * Math.round(bytes.length / 1024));
  for (let start = 0; start < pages.length; start += 1024) {
    let crc = -1;
    for (let at = start; at < start + 1020; at++) {
      crc ^= pages[at];
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (-(crc & 1) & 0x82f63b78);
    }
    pages.writeInt32BE(~crc, start + 1020);
  }
  return pages;
}
