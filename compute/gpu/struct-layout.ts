/** A value for each member of a WGSL struct, by name. */
export type StructValues = Readonly<Record<string, number | readonly number[]>>;

interface Member {
  name: string;
  offset: number;
  components: number;
  scalar: string;
}

export function withoutComments(source: string): string {
  return source.replace(/\/\/.*/g, '');
}

/** The memory layout of a flat WGSL struct, read from its source so that the two cannot drift apart. */
export class StructLayout {
  readonly bytes: number;
  private readonly members: Member[] = [];

  constructor(
    source: string,
    readonly name: string,
  ) {
    const body = new RegExp(`struct\\s+${name}\\s*{([^}]*)}`).exec(withoutComments(source))?.[1];
    if (body === undefined) throw new Error(`the WGSL source has no struct ${name}`);
    let [end, structAlignment] = [0, 4];
    for (const [, member, type] of body.matchAll(/(\w+)\s*:\s*([^,\s]+)/g)) {
      const parts = /^(?:([fiu])32|vec([234])([fiu]))$/.exec(type);
      if (!parts) throw new Error(`${name}.${member} is ${type}, but only 32-bit scalars and vectors can be packed`);
      const components = Number(parts[2] ?? 1);
      const alignment = components === 3 ? 16 : 4 * components;
      const offset = roundUp(end, alignment);
      this.members.push({ name: member, offset, components, scalar: parts[1] ?? parts[3] });
      end = offset + 4 * components;
      structAlignment = Math.max(structAlignment, alignment);
    }
    this.bytes = roundUp(end, structAlignment);
  }

  write(view: DataView, at: number, values: StructValues): void {
    for (const { name, offset, components, scalar } of this.members) {
      const given = values[name];
      if ((typeof given === 'number' ? 1 : given?.length) !== components) {
        throw new Error(`${this.name}.${name} takes ${components} values`);
      }
      for (let c = 0; c < components; c++) {
        const value = typeof given === 'number' ? given : given[c];
        if (scalar === 'f') view.setFloat32(at + offset + 4 * c, value, true);
        else view.setUint32(at + offset + 4 * c, value, true);
      }
    }
  }

  pack(items: readonly StructValues[]): Uint8Array {
    const view = new DataView(new ArrayBuffer(items.length * this.bytes));
    for (const [index, item] of items.entries()) this.write(view, index * this.bytes, item);
    return new Uint8Array(view.buffer);
  }
}

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}
