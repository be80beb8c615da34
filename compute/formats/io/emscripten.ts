/** The names by which Emscripten's script would find the files, the network and the process. */
const HIDDEN_GLOBALS = ['process', 'require', 'window', 'document', 'importScripts', 'WorkerGlobalScope', 'fetch'];

/** A library that Emscripten compiled, as text in the bundle. */
export interface EmscriptenLibrary {
  script: string;
  /** The variable that the script puts its factory in. */
  factory: string;
  wasmDataUrl: string;
  /** Called when the library asks for more memory than it can have, which it may well go on to hide. */
  onOutOfMemory?: () => void;
}

/**
 * A silent instance with memory of its own. Imported as a module, the script would look for files beside itself,
 * which a bundle lacks, and could set the process's exit status; so it runs where it sees no host at all.
 */
export function startLibrary<Instance>(library: EmscriptenLibrary): Promise<Instance> {
  const { script, factory, wasmDataUrl, onOutOfMemory } = library;
  const text = atob(wasmDataUrl.slice(wasmDataUrl.indexOf(',') + 1));
  const wasmBinary = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) wasmBinary[at] = text.charCodeAt(at);
  const bareGlobal = Object.create(globalThis, Object.fromEntries(HIDDEN_GLOBALS.map((name) => [name, {}])));
  const body = `${script}\nreturn ${factory};`;
  const start = new Function('globalThis', ...HIDDEN_GLOBALS, 'module', 'exports', body)(bareGlobal);
  const settings = { wasmBinary, print: () => undefined, printErr: () => undefined };
  if (!onOutOfMemory) return start(settings);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void => {
      watchGrowth(imports, onOutOfMemory);
      WebAssembly.instantiate(wasmBinary, imports)
        .then(({ instance }) => receive(instance))
        .catch(reject);
    };
    start({ ...settings, instantiateWasm }).then(resolve, reject);
  });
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
