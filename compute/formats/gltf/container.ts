import { GLB_BUFFER, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { InputError } from '../../core/errors.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import type { Companions } from '../io/companions.ts';
import { type ByteSource, cutShort, hasSignature, readRange } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const MAX_JSON_BYTES = 500 * MEGABYTE;
/** An `ArrayBuffer` ends a little short of 2 GiB in the editor, and a GLB's JSON shares it with the buffer. */
export const MAX_BUFFER_BYTES = 2000 * MEGABYTE;
export const BUFFER_LIMIT = `${grouped(MAX_BUFFER_BYTES / MEGABYTE)} MB`;

type Bytes = Uint8Array<ArrayBuffer>;

/** The JSON of a GLB or glTF file, with all its buffers. Images in files of their own are not loaded. */
export async function readContainer(source: ByteSource, companions: Companions): Promise<JSONDocument> {
  const head = await readRange(source, 0, HEADER_BYTES);
  const { json, resources } = hasSignature(head, 'glTF')
    ? await readGlb(source, head)
    : { json: await readJson(source, 0, source.size), resources: {} as JSONDocument['resources'] };
  for (const [index, buffer] of (json.buffers ?? []).entries()) {
    if (buffer.uri === undefined) continue;
    const bytes = bytesOfDataUri(buffer.uri) ?? (await readBufferFile(companions, buffer));
    buffer.uri = `buffer ${index}`;
    resources[buffer.uri] = bytes as Bytes;
  }
  return { json, resources };
}

async function readGlb(source: ByteSource, head: Uint8Array): Promise<JSONDocument> {
  if (head.length < HEADER_BYTES) throw cutShort(`a GLB header has ${HEADER_BYTES} bytes`);
  const [version, size] = [4, 8].map((at) => dataViewOf(head).getUint32(at, true));
  checkVersion(String(version));
  if (size > source.size)
    throw cutShort(`its header promises ${counted(size, 'byte')}, but it holds ${grouped(source.size)}`);
  const chunkLength = async (start: number, type: string): Promise<number | undefined> => {
    const header = await readRange(source, start, CHUNK_HEADER_BYTES);
    if (!hasSignature(header, type, 4)) return undefined;
    const length = dataViewOf(header).getUint32(0, true);
    if (start + CHUNK_HEADER_BYTES + length > source.size)
      throw cutShort(`a chunk promises ${counted(length, 'byte')}`);
    return length;
  };
  const jsonLength = await chunkLength(HEADER_BYTES, 'JSON');
  if (jsonLength === undefined) throw new InputError('the GLB file does not begin with a JSON chunk');
  const json = await readJson(source, HEADER_BYTES + CHUNK_HEADER_BYTES, jsonLength);
  const next = HEADER_BYTES + CHUNK_HEADER_BYTES + jsonLength;
  const binaryLength = next < source.size ? await chunkLength(next, 'BIN\0') : undefined;
  if (binaryLength === undefined) return { json, resources: {} };
  checkBufferSize(binaryLength);
  return {
    json,
    resources: { [GLB_BUFFER]: (await readRange(source, next + CHUNK_HEADER_BYTES, binaryLength)) as Bytes },
  };
}

async function readJson(source: ByteSource, start: number, length: number): Promise<GLTF.IGLTF> {
  if (length > MAX_JSON_BYTES)
    throw new InputError(`the glTF text is over ${MAX_JSON_BYTES / MEGABYTE} MB, which is the limit`);
  // Some programs pad the chunk with zeros.
  const bytes = await readRange(source, start, length);
  const text = decodeText(bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1));
  if (!/^\s*\{/.test(text)) throw new InputError('not a glTF file: it is neither GLB nor JSON');
  let json: GLTF.IGLTF;
  try {
    json = JSON.parse(text);
  } catch {
    throw new InputError('the glTF text is not valid JSON; the file may be cut short');
  }
  if (json.asset?.version === undefined) throw new InputError('not a glTF file: it has no "asset" with a version');
  checkVersion(String(json.asset.version));
  json.asset.version = '2.0';
  return json;
}

function checkVersion(version: string): void {
  if (!/^2(\.|$)/.test(version)) throw new InputError(`glTF version ${quoted(version)} is not supported; version 2 is`);
}

/** Nothing shows whether a file really is a buffer, so only those in or under the model's folder are read. */
async function readBufferFile(companions: Companions, { uri = '', byteLength }: GLTF.IBuffer): Promise<Uint8Array> {
  const path = await companions.find(pathOfUri(uri), false);
  if (path === undefined) throw new InputError(`the buffer ${quoted(pathOfUri(uri))} is not in the model's folder`);
  return companions.read(path, (file) => {
    if (!(byteLength <= file.size)) {
      throw new InputError(
        `the buffer ${quoted(pathOfUri(uri))} is cut short: it should have ${counted(byteLength, 'byte')}, but has ${grouped(file.size)}`,
      );
    }
    checkBufferSize(byteLength);
    return readRange(file, 0, byteLength);
  });
}

function checkBufferSize(bytes: number): void {
  if (bytes > MAX_BUFFER_BYTES) throw new InputError(`a buffer is over ${BUFFER_LIMIT}, which is the limit`);
}

export function pathOfUri(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** Undefined for any other kind of URI. */
export function bytesOfDataUri(uri: string): Uint8Array | undefined {
  if (!/^data:/i.test(uri)) return undefined;
  let text: string;
  try {
    text = atob(uri.slice(uri.indexOf(',') + 1));
  } catch {
    throw new InputError('the data embedded in the glTF text is not valid base64');
  }
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
