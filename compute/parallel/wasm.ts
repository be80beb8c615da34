/// <reference path="./wasm-imports.d.ts" />
// The one WebAssembly loader. A module is imported as `NAME.wasm?url&inline`, so a bundle looks for no file at run time.

/** The names by which Emscripten's script would find the files, the network and the process. */
const HIDDEN_GLOBALS = ['process', 'require', 'window', 'document', 'importScripts', 'WorkerGlobalScope', 'fetch'];

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Compiles a module once on each thread. */
export function compileWasm(dataUrl: string): Promise<WebAssembly.Module> {
  let module = compiled.get(dataUrl);
  if (!module) {
    const text = atob(dataUrl.slice(dataUrl.indexOf(',') + 1));
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    module = WebAssembly.compile(bytes);
    compiled.set(dataUrl, module);
  }
  return module;
}

export type EmscriptenFactory<Library> = (settings: never) => Promise<Library>;

export interface EmscriptenOptions {
  /** These receive what the library prints. */
  print?: (line: string) => void;
  printErr?: (line: string) => void;
  /** Called when the library asks for more memory than it can have, which it may well go on to hide. */
  onOutOfMemory?: () => void;
}

/** A silent instance of a library that Emscripten compiled. Its memory never shrinks, and goes when the instance does. */
export async function startEmscripten<Library>(
  factory: EmscriptenFactory<Library>,
  dataUrl: string,
  { print = () => undefined, printErr = () => undefined, onOutOfMemory }: EmscriptenOptions = {},
): Promise<Library> {
  const module = await compileWasm(dataUrl);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance) => void,
    ): object => {
      if (onOutOfMemory) watchGrowth(imports, onOutOfMemory);
      WebAssembly.instantiate(module, imports).then(receive).catch(reject);
      return {};
    };
    const settings = { instantiateWasm, locateFile: (name: string) => name, print, printErr };
    factory(settings as never).then(resolve, reject);
  });
}

/**
 * The factory that a script, imported with `?raw`, puts in the variable `name`. It is for scripts that as modules would
 * read files or set the process's exit status: here they see no host at all. The GPU worker's policy forbids it.
 */
export function factoryInScript<Library>(script: string, name: string): EmscriptenFactory<Library> {
  const bareGlobal = Object.create(globalThis, Object.fromEntries(HIDDEN_GLOBALS.map((hidden) => [hidden, {}])));
  return new Function('globalThis', ...HIDDEN_GLOBALS, 'module', 'exports', `${script}\nreturn ${name};`)(bareGlobal);
}

/** The imports' keys are minified, but the functions keep their names. */
function watchGrowth(imports: WebAssembly.Imports, onRefusal: () => void): void {
  for (const functions of Object.values(imports)) {
    for (const [key, resize] of Object.entries(functions)) {
      if (typeof resize !== 'function' || resize.name !== '_emscripten_resize_heap') continue;
      functions[key] = (bytes: number): boolean => {
        const isGranted = resize(bytes);
        if (!isGranted) onRefusal();
        return isGranted;
      };
    }
  }
}
