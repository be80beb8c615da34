declare module '*?raw' {
  const text: string;
  export default text;
}

/** Made by scripts/build/epsg-registry.mjs. */
declare module 'virtual:epsg-pages' {
  const pages: readonly [firstCode: number, deflated: string][];
  export default pages;
}
