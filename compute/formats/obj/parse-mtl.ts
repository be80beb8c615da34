import { type Material, plainMaterial, type TextureSlot } from '../../geometry/material.ts';
import type { LineScanner } from '../text/line-scanner.ts';

export interface MapStatement {
  slot: TextureSlot;
  file: string;
  /** Each option's values, by its name in lower case. */
  options: Map<string, string[]>;
  /** Bump statements hold heights by the specification, and normals in files from Blender. */
  mayHoldHeights: boolean;
}

export interface MtlEntry {
  /** Still without its textures. */
  material: Material;
  maps: MapStatement[];
  unreadMaps: string[];
  /** `d` counts for more than `Tr`, whichever comes first. */
  hasDissolve: boolean;
}

const MAP_SLOTS = new Map<string, TextureSlot>([
  ['map_kd', 'color'],
  ['map_ke', 'emissive'],
  ['norm', 'normal'],
  ['map_bump', 'normal'],
  ['bump', 'normal'],
]);
const OTHER_MAP = /^(map_\w+|disp|decal|refl)$/;
/** Options with one to three numbers, then options with one word. */
const MAP_OPTION =
  /^-(?:(o|s|t|mm)((?:\s+[-+]?[.,]?\d[\d.,e+-]*){1,3})|(bm|blend[uv]|boost|cc|clamp|imfchan|texres|type)(\s+\S+))\s+/i;

export async function parseMtl(scanner: LineScanner): Promise<MtlEntry[]> {
  const entries: MtlEntry[] = [];
  while (await scanner.advanceLine()) {
    const keyword = scanner.word().toLowerCase();
    const entry = entries.at(-1);
    if (keyword === 'newmtl') {
      entries.push({
        material: plainMaterial(scanner.restBeforeComment()),
        maps: [],
        unreadMaps: [],
        hasDissolve: false,
      });
    } else if (entry) parseStatement(scanner, keyword, entry);
  }
  return entries;
}

function parseStatement(scanner: LineScanner, keyword: string, entry: MtlEntry): void {
  const { material } = entry;
  const slot = MAP_SLOTS.get(keyword);
  if (slot) {
    const map = parseMap(scanner.restBeforeComment());
    if (map.file !== '') entry.maps.push({ ...map, slot, mayHoldHeights: keyword.endsWith('bump') });
  } else if (OTHER_MAP.test(keyword)) entry.unreadMaps.push(keyword);
  else if (keyword === 'kd') material.color = [...parseColor(scanner), material.color[3]];
  else if (keyword === 'ke') material.emissive = parseColor(scanner);
  else if (keyword === 'pm') material.metallic = parseFraction(scanner);
  else if (keyword === 'pr') material.roughness = parseFraction(scanner);
  else if (keyword === 'd') {
    if (scanner.hasMore()) scanner.takeKeyword('-halo');
    material.color[3] = parseFraction(scanner);
    entry.hasDissolve = true;
  } else if (keyword === 'tr' && !entry.hasDissolve) {
    // MeshLab writes "Tr 1" for opaque, and nobody means a material to be invisible.
    material.color[3] = 1 - parseFraction(scanner) || 1;
  }
}

function parseFraction(scanner: LineScanner): number {
  const value = scanner.number();
  if (Number.isNaN(value)) throw scanner.error('NaN is not a usable value');
  return Math.min(1, Math.max(0, value));
}

/** One value stands for all three. */
function parseColor(scanner: LineScanner): [number, number, number] {
  const red = parseFraction(scanner);
  return scanner.hasMore() ? [red, parseFraction(scanner), parseFraction(scanner)] : [red, red, red];
}

/** Options come first, and all the rest is the file's name, spaces included. Some programs put `-bm` last. */
function parseMap(text: string): Pick<MapStatement, 'file' | 'options'> {
  const options = new Map<string, string[]>();
  let rest = text.replace(/^(.*\S)\s+(-bm\s+\S+)$/i, '$2 $1');
  for (let match = MAP_OPTION.exec(rest); match; match = MAP_OPTION.exec(rest)) {
    const values = (match[2] ?? match[4]).trim().toLowerCase().replaceAll(',', '.');
    options.set((match[1] ?? match[3]).toLowerCase(), values.split(/\s+/));
    rest = rest.slice(match[0].length);
  }
  return { file: unquoted(rest), options };
}

export function unquoted(name: string): string {
  return name.replace(/^"([^"]*)"$/, '$1');
}
