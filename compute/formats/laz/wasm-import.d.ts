declare module 'laz-perf/lib/laz-perf.wasm?url&inline' {
  const dataUrl: string;
  export default dataUrl;
}
