import { asNumbers, isFloat, type NumberArray, SCALAR_BYTES, type ScalarType } from '../core/scalars.ts';
import type { BlobRef, StoreReader } from '../core/store.ts';

export const COLOR = 'color';
export const NORMAL = 'normal';
export const THICKNESS = 'thickness';
/** From a reference surface. */
export const DISTANCE = 'distance';
/** float32 u, v, with v = 0 at the bottom of the image. */
export const UV = 'uv';

/** Component `c` means `stored * scale[c] + offset[c]`. */
export interface Scaling {
  scale: number[];
  offset: number[];
}

/** What a column holds for each point or vertex. */
export interface ColumnFormat {
  name: string;
  type: ScalarType;
  components: number;
  scaling?: Scaling;
}

/** A column in the store. */
export interface Attribute extends ColumnFormat {
  values: BlobRef;
  /** The least and greatest finite stored value, over all components; [0, 0] if there is none. */
  range: [number, number];
  /** For deviations from zero, which are drawn blue below it and red above. */
  diverging?: Diverging;
}

export interface Diverging {
  /** The colours are deepest this far from zero. */
  reach: number;
  /** Values this near to zero are drawn green. */
  tolerance?: number;
}

/** A column in memory. */
export interface Column extends ColumnFormat {
  bytes: Uint8Array;
}

export function elementBytes(format: ColumnFormat): number {
  return SCALAR_BYTES[format.type] * format.components;
}

export function formatOf({ name, type, components, scaling }: ColumnFormat): ColumnFormat {
  return { name, type, components, ...(scaling && { scaling }) };
}

export async function readColumn(
  store: StoreReader,
  attribute: Attribute,
  first: number,
  count: number,
): Promise<Column> {
  const size = elementBytes(attribute);
  const bytes = new Uint8Array(count * size);
  await store.read(attribute.values.blob, first * size, bytes);
  return { ...formatOf(attribute), bytes };
}

/** The values that a column stands for, with its scaling applied. */
export function columnValues({ type, bytes, components, scaling }: Column): NumberArray {
  const stored = asNumbers(type, bytes);
  if (!scaling) return stored;
  const values = new Float64Array(stored.length);
  for (let c = 0; c < components; c++) {
    const [scale, offset] = [scaling.scale[c], scaling.offset[c]];
    for (let at = c; at < values.length; at += components) values[at] = stored[at] * scale + offset;
  }
  return values;
}

/** The least and greatest value that an attribute of one number stands for. */
export function scaledRange({ range, scaling }: Attribute): [number, number] {
  const [one, other] = range.map((end) => end * (scaling?.scale[0] ?? 1) + (scaling?.offset[0] ?? 0));
  return [Math.min(one, other), Math.max(one, other)];
}

export class RangeTracker {
  private least = Infinity;
  private greatest = -Infinity;
  /** A loop that meets every type of array is several times slower than a copy and a loop over one type. */
  private readonly widened = new Float64Array(2048);

  get range(): [number, number] {
    return this.least <= this.greatest ? [this.least, this.greatest] : [0, 0];
  }

  /** The range, or nothing if there has been no finite value. */
  get extremes(): number[] {
    return this.least <= this.greatest ? this.range : [];
  }

  add(values: NumberArray): this {
    const { widened } = this;
    for (let at = 0; at < values.length; at += widened.length) {
      const run = values.subarray(at, at + widened.length);
      widened.set(run);
      this.addWidened(run.length);
    }
    return this;
  }

  private addWidened(count: number): void {
    const { widened } = this;
    let { least, greatest } = this;
    for (let i = 0; i < count; i++) {
      const value = widened[i];
      if (value < least && value !== -Infinity) least = value;
      if (value > greatest && value !== Infinity) greatest = value;
    }
    this.least = least;
    this.greatest = greatest;
  }
}

/** The stored value of full brightness. Many files keep 8-bit colours in 16-bit or float fields. */
export function fullBrightness({ type, range }: Attribute): number {
  if (isFloat(type) && range[1] <= 1.001) return 1;
  return range[1] <= 255 ? 255 : 65535;
}

/** Whether it is a colour in more than 8 bits, between black and full brightness, so that 8 can stand for it. */
export function isDeepColor(attribute: Attribute): boolean {
  const { type, scaling, range } = attribute;
  if (!isColor(attribute) || type === 'uint8' || scaling || range[0] < 0 || range[1] > 65_535) return false;
  // Floats that reach a little over 1 are bright light, and not the darkest steps of 255.
  if (isFloat(type)) return fullBrightness(attribute) === 1 || range[1] >= 16;
  return type !== 'uint16' || fullBrightness(attribute) > 255;
}

/** `name`, or `name_2` and so on if it is taken. */
export function unusedName(name: string, taken: readonly { name: string }[], separator = '_'): string {
  let candidate = name;
  for (let n = 2; taken.some((other) => other.name === candidate); n++) candidate = `${name}${separator}${n}`;
  return candidate;
}

/** Adds an attribute, in place of any of the same name. */
export function withAttribute(attributes: readonly Attribute[], added: Attribute): Attribute[] {
  return [...attributes.filter(({ name }) => name !== added.name), added];
}

/** The attribute that counts the photos which gave each point its value of another. */
export function viewsName(name: string): string {
  return `${name}_views`;
}

/** Whether a column holds red, green and blue, perhaps with opacity. */
export function isColor({ name, components }: ColumnFormat): boolean {
  return name === COLOR && (components === 3 || components === 4);
}
