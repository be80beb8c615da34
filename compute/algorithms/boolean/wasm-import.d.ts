declare module 'manifold-3d/manifold.wasm?url&inline' {
  const url: string;
  export default url;
}
