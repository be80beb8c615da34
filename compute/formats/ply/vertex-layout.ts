import { InputError } from '../../core/errors.ts';
import { isFloat, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import { COLOR, type ColumnFormat, NORMAL, UV, unusedName } from '../../geometry/attribute.ts';
import type { RecordField, RecordLayout } from '../../geometry/records.ts';
import type { PlyElement, PlyHeader } from './header.ts';

/** Properties that form one attribute. The first spelling that fits an attribute is the one written. */
const GROUPS: [string, string[]][] = [
  [COLOR, ['red', 'green', 'blue', 'alpha']],
  [COLOR, ['red', 'green', 'blue']],
  [COLOR, ['diffuse_red', 'diffuse_green', 'diffuse_blue']],
  [COLOR, ['r', 'g', 'b']],
  [NORMAL, ['nx', 'ny', 'nz']],
  [NORMAL, ['normal_x', 'normal_y', 'normal_z']],
  [UV, ['s', 't']],
  [UV, ['texture_u', 'texture_v']],
  [UV, ['texture_s', 'texture_t']],
  [UV, ['u', 'v']],
];

/** Where a property's value goes in a record. */
export interface Slot {
  name: string;
  type: NumberType;
  offset: number;
}

export interface VertexLayout extends RecordLayout {
  /** One for each property; undefined for a list, which is skipped. */
  slots: (Slot | undefined)[];
  /** Whether the file's rows are these records already. */
  isVerbatim: boolean;
}

export function vertexLayout(vertex: PlyElement, encoding: PlyHeader['encoding']): VertexLayout {
  const axes = ['x', 'y', 'z'].map((axis) => {
    const property = vertex.properties.find(({ name, lengthType }) => name.toLowerCase() === axis && !lengthType);
    if (!property) throw new InputError(`the PLY vertices have no "${axis}" property`);
    return property;
  });
  // Text often has more digits than the type that it declares, as with survey coordinates under "float".
  const keepsType = encoding !== 'ascii' && axes.every(({ type }) => type === axes[0].type && isFloat(type));
  const coordinateType = keepsType ? axes[0].type : 'float64';

  let stride = 0;
  const slots = vertex.properties.map((property): Slot | undefined => {
    if (property.lengthType) return undefined;
    const slot = {
      name: property.name,
      type: axes.includes(property) ? coordinateType : property.type,
      offset: stride,
    };
    stride += SCALAR_BYTES[slot.type];
    return slot;
  });
  const coordinateSlots = axes.map((axis) => slots[vertex.properties.indexOf(axis)] as Slot);
  return {
    stride,
    coordinates: fieldOf('position', coordinateSlots),
    fields: groupFields(slots.filter((slot): slot is Slot => slot !== undefined && !coordinateSlots.includes(slot))),
    slots,
    isVerbatim: encoding === 'binary_little_endian' && keepsType && !slots.includes(undefined),
  };
}

function fieldOf(name: string, slots: Slot[]): RecordField & { type: NumberType } {
  return { name, type: slots[0].type, components: slots.length, offsets: slots.map(({ offset }) => offset) };
}

function groupFields(slots: Slot[]): RecordField[] {
  const fields: RecordField[] = [];
  let loose = slots;
  for (const [attribute, names] of GROUPS) {
    const members = names.flatMap((name) => loose.find((slot) => slot.name.toLowerCase() === name) ?? []);
    const isWhole = members.length === names.length && members.every(({ type }) => type === members[0].type);
    if (!isWhole || fields.some(({ name }) => name === attribute)) continue;
    // Whole numbers under these names are pixels or cells.
    if (attribute === UV && !isFloat(members[0].type)) continue;
    fields.push(fieldOf(attribute, members));
    loose = loose.filter((slot) => !members.includes(slot));
  }
  for (const slot of loose) fields.push(fieldOf(unusedName(slot.name, fields), [slot]));
  return fields.sort((a, b) => a.offsets[0] - b.offsets[0]);
}

/** The property name of each component of an attribute. */
export function propertyNames({ name, components }: ColumnFormat): string[] {
  const group = GROUPS.find(([attribute, names]) => attribute === name && names.length === components);
  if (group) return group[1];
  const word = name.replace(/[\s\p{Cc}]+/gu, '_');
  return components === 1 ? [word] : Array.from({ length: components }, (_, c) => `${word}_${c}`);
}
