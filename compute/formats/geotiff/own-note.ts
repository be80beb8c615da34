// What a raster has that GeoTIFF's tags cannot say. It goes among GDAL's metadata, which other programs pass over.
import * as z from 'zod';
import { UNITS, UP_AXES } from '../../geometry/frame.ts';
import { childOf, childrenOf, parseXml } from '../xml/xml.ts';
import { escapeXml } from '../xml/xml-tags.ts';

const ITEM = 'MESHWRIGHT';
const vector = z.tuple([z.number(), z.number(), z.number()]);
const NOTE = z.object({
  band: z.string().min(1),
  level: z.number(),
  units: z.enum(UNITS).optional(),
  up: z.enum(UP_AXES).optional(),
  /** Of a raster that does not look down z. The tags then give its u and v. */
  axes: z.tuple([vector, vector, vector]).optional(),
  /** Of such a raster, since the keys would put it in the wrong place on that map. */
  crs: z.string().optional(),
});

export type OwnNote = z.infer<typeof NOTE>;

export interface Metadata {
  note?: OwnNote;
  /** What GDAL multiplies a band's samples by, and then adds. */
  scalingOf(sample: number): [scale: number, offset: number];
}

export function encodeMetadata(note: OwnNote, isColor: boolean): string {
  const description = `<Item name="DESCRIPTION" sample="0" role="description">${escapeXml(note.band)}</Item>`;
  // GDAL takes the escapes out of an item twice, so this text has nothing that needs one.
  const item = `<Item name="${ITEM}">${encodeURIComponent(JSON.stringify(note))}</Item>`;
  return `<GDALMetadata>${item}${isColor ? '' : description}</GDALMetadata>`;
}

export function parseMetadata(xml = ''): Metadata {
  const items = childrenOf(childOf(parseXml(xml.replace(/\0+$/, '')), 'GDALMetadata'), 'Item');
  const numberOf = (role: string, sample: number): number =>
    Number(items.find(({ attributes }) => attributes.role === role && Number(attributes.sample) === sample)?.text);
  return {
    note: parseNote(items.find(({ attributes }) => attributes.name === ITEM)?.text),
    scalingOf: (sample) => [numberOf('scale', sample) || 1, numberOf('offset', sample) || 0],
  };
}

function parseNote(text = ''): OwnNote | undefined {
  try {
    return NOTE.parse(JSON.parse(decodeURIComponent(text)));
  } catch {
    return undefined;
  }
}
