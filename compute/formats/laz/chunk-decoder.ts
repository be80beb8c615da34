// laz-perf's WebAssembly, without its JavaScript: that looks for files beside itself, evaluates text as
// code and takes over the process's error handlers. Only one class of the module is needed.

import wasmUrl from 'laz-perf/lib/laz-perf.wasm?url&inline';
import { InputError } from '../../core/errors.ts';
import { compileWasm } from '../../parallel/wasm.ts';
import type { ByteSource } from '../io/files.ts';
import { decodeText } from '../text/decode-text.ts';

const PAGE_BYTES = 65_536;
/** The decoder reads a few bytes past a chunk's end. */
const SLACK_BYTES = 64;

type Call = (...values: number[]) => number;
/** A function's place in the module's table, and the first argument that it takes. */
type Binding = [invoker: number, target: number];

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  __wasm_call_ctors: Call;
  emscripten_stack_init: Call;
  malloc: Call;
  free: Call;
}

/** Decodes one LAZ chunk at a time. Each file gets its own, since damaged data can corrupt its memory. */
export class ChunkDecoder {
  private wasm!: Exports;
  private classId = 0;
  private destructor = 0;
  private readonly bindings = new Map<string, Binding>();

  private constructor(
    private readonly pointFormat: number,
    private readonly stride: number,
  ) {}

  static async create(pointFormat: number, stride: number): Promise<ChunkDecoder> {
    const module = await compileWasm(wasmUrl);
    const decoder = new ChunkDecoder(pointFormat, stride);
    const imports = decoder.imports(module);
    const instance = await WebAssembly.instantiate(module, { env: imports, wasi_snapshot_preview1: imports });
    decoder.wasm = instance.exports as unknown as Exports;
    decoder.wasm.emscripten_stack_init();
    decoder.wasm.__wasm_call_ctors();
    return decoder;
  }

  /** Yields the first `count` records of the chunk at `offset`, `batch` at a time, in a buffer that is reused. */
  async *decode(
    source: ByteSource,
    { offset, bytes }: { offset: number; bytes: number },
    count: number,
    batch: number,
  ): AsyncGenerator<Uint8Array> {
    const { stride, wasm } = this;
    const input = guarded(() => this.allocate(bytes + SLACK_BYTES));
    const output = guarded(() => this.allocate(Math.min(batch, count) * stride));
    await source.read(offset, this.heap().subarray(input, input + bytes));
    const decoder = guarded(() => this.call('new'));
    guarded(() => this.call('open', decoder, this.pointFormat, stride, input));
    const [invoker, target] = this.bindings.get('getPoint') as Binding;
    const getPoint: Call = wasm.__indirect_function_table.get(invoker);
    for (let first = 0; first < count; first += batch) {
      const end = output + Math.min(batch, count - first) * stride;
      guarded(() => {
        for (let at = output; at < end; at += stride) getPoint(target, decoder, at);
      });
      yield this.heap().subarray(output, end);
    }
    guarded(() => {
      wasm.__indirect_function_table.get(this.destructor)(decoder);
      wasm.free(input);
      wasm.free(output);
    });
  }

  private heap(): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer);
  }

  private allocate(bytes: number): number {
    return this.wasm.malloc(bytes) || fail();
  }

  private call(name: string, ...values: number[]): number {
    const [invoker, target] = this.bindings.get(name) as Binding;
    return this.wasm.__indirect_function_table.get(invoker)(target, ...values);
  }

  /** As it starts, the module announces its classes through Emscripten's `embind` calls. */
  private imports(module: WebAssembly.Module): Record<string, (...values: number[]) => unknown> {
    const textAt = (at: number): string => decodeText(this.heap().subarray(at, this.heap().indexOf(0, at)));
    const unused = WebAssembly.Module.imports(module).map(({ name }) => [name, () => 0]);
    return {
      ...Object.fromEntries(unused),
      _embind_register_class: (id, ...rest) => {
        if (textAt(rest[9]) === 'ChunkDecoder') [this.classId, this.destructor] = [id, rest[11]];
      },
      _embind_register_class_constructor: (id, ...rest) => {
        if (id === this.classId) this.bindings.set('new', [rest[3], rest[4]]);
      },
      _embind_register_class_function: (id, name, ...rest) => {
        if (id === this.classId) this.bindings.set(textAt(name), [rest[3], rest[4]]);
      },
      emscripten_memcpy_big: (to, from, bytes) => void this.heap().copyWithin(to, from, from + bytes),
      emscripten_resize_heap: (bytes) => {
        const { memory } = this.wasm;
        memory.grow(Math.ceil(((bytes >>> 0) - memory.buffer.byteLength) / PAGE_BYTES));
        return 1;
      },
      __cxa_allocate_exception: fail,
      abort: fail,
      fd_write: fail,
    };
  }
}

function fail(): never {
  throw new InputError('the compressed points are damaged');
}

function guarded<T>(work: () => T): T {
  try {
    return work();
  } catch {
    return fail();
  }
}
