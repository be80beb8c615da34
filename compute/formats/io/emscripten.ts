/** The names by which Emscripten's script would find the files, the network and the process. */
const HIDDEN_GLOBALS = ['process', 'require', 'window', 'document', 'importScripts', 'WorkerGlobalScope', 'fetch'];

/** A library that Emscripten compiled, as text in the bundle. */
export interface EmscriptenLibrary {
  script: string;
  /** The variable that the script puts its factory in. */
  factory: string;
  wasmDataUrl: string;
}

/**
 * A silent instance with memory of its own. Imported as a module, the script would look for files beside itself,
 * which a bundle lacks, and could set the process's exit status; so it runs where it sees no host at all.
 */
export function startLibrary<Instance>({ script, factory, wasmDataUrl }: EmscriptenLibrary): Promise<Instance> {
  const text = atob(wasmDataUrl.slice(wasmDataUrl.indexOf(',') + 1));
  const wasmBinary = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) wasmBinary[at] = text.charCodeAt(at);
  const bareGlobal = Object.create(globalThis, Object.fromEntries(HIDDEN_GLOBALS.map((name) => [name, {}])));
  const body = `${script}\nreturn ${factory};`;
  const start = new Function('globalThis', ...HIDDEN_GLOBALS, 'module', 'exports', body)(bareGlobal);
  return start({ wasmBinary, print: () => undefined, printErr: () => undefined });
}
