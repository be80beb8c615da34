/** Path arithmetic that takes either slash, for code that cannot ask the platform. */

export function fileNameOf(path: string): string {
  return /([^/\\]*)[/\\]*$/.exec(path)?.[1] ?? path;
}

/** The path of `name` in the folder that holds `path`. */
export function besidePath(path: string, name: string): string {
  return path.replace(/[^/\\]*$/, '') + name;
}

export function insidePath(folder: string, name: string): string {
  return /[/\\]$/.test(folder) ? folder + name : `${folder}/${name}`;
}

/** In lower case, without the dot. */
export function extensionOf(path: string): string {
  return /\.([^.]+)$/.exec(fileNameOf(path))?.[1].toLowerCase() ?? '';
}

export function withoutGzipExtension(path: string): string {
  return path.replace(/\.gz$/i, '');
}

/** "scans/Head.ply.gz" gives "Head", and "site.copc.laz" gives "site". */
export function stemOf(path: string): string {
  return withoutGzipExtension(fileNameOf(path)).replace(/(?<=.)\.(copc\.laz|mrk\.json|[^.]*)$/i, '');
}

/** The stem with nothing that an MTL line, a URI or a file system could trip on. */
export function safeStemOf(path: string): string {
  return stemOf(path).replace(/^[.-]|[^\p{L}\p{N}._-]+/gu, '_');
}
