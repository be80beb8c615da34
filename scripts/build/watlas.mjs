// watlas was compiled to take no settings and to read its WebAssembly from a file beside it, which a bundle lacks.

/** Each text of its script, and what takes its place. */
const EDITS = [
  ['checkIncomingModuleAPI();', ''],
  ['new URL("watlas.wasm",import.meta.url).href', '""'],
  [
    'await instantiateAsync(wasmBinary,wasmBinaryFile,info)',
    '{instance:await new Promise(receive=>Module.instantiateWasm(info,receive))}',
  ],
  ['out=console.log.bind(console)', 'out=Module.print'],
  ['err=console.error.bind(console)', 'err=Module.printErr'],
];

/**
 * Gives it Emscripten's usual settings, so that it starts as every other library does.
 * @type {import('vite').Plugin}
 */
export const WATLAS_SETTINGS = {
  name: 'watlas-settings',
  enforce: 'pre',
  transform(script, id) {
    if (!id.endsWith('/watlas/dist/watlas.js')) return null;
    for (const [text] of EDITS) if (!script.includes(text)) this.error(`watlas no longer holds ${text}`);
    return { code: EDITS.reduce((code, [text, other]) => code.replace(text, other), script), map: null };
  },
};
