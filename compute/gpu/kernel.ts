import { StructLayout, withoutComments } from './struct-layout.ts';

/** Every device allows this many workgroups in one dimension. */
export const MAX_GROUPS = 65_535;

/**
 * One entry point of a WGSL source. Buffers are bound by the names that the source gives them,
 * and a uniform named `params`, of a struct named `Params`, is packed by its members' names.
 */
export class Kernel {
  readonly params: StructLayout;
  private readonly bindings: Map<string, number>;

  constructor(
    readonly source: string,
    readonly entryPoint: string,
    /** Values for the source's `override` declarations. */
    readonly constants: Record<string, number> = {},
  ) {
    this.params = new StructLayout(source, 'Params');
    const declarations = withoutComments(source).matchAll(/@binding\((\d+)\)\s*var<[^>]*>\s*(\w+)/g);
    this.bindings = new Map([...declarations].map(([, binding, name]) => [name, Number(binding)]));
  }

  bindingOf(name: string): number {
    const binding = this.bindings.get(name);
    if (binding === undefined) throw new Error(`the kernel ${this.entryPoint} has no binding named ${name}`);
    return binding;
  }
}
