import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'meshwright';
const ORIGIN = `${SCHEME}://app`;
export const BUILD_FOLDER = join(app.getAppPath(), 'dist');

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
const PAGE_PATH = /^\/(assets\/)?[\w-][\w.-]*$/;

export function pageUrl(page: string): string {
  return `${ORIGIN}/${page}`;
}

/** Must run before the app is ready. WebGPU and module workers need a secure origin. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves the built pages, and refuses every other request and permission. */
export function servePages(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    const body = PAGE_PATH.test(pathname)
      ? await readFile(join(BUILD_FOLDER, 'renderer', pathname)).catch(() => null)
      : null;
    const headers = {
      'Content-Type': MEDIA_TYPES[extname(pathname)] ?? 'text/plain',
      'Content-Security-Policy': CONTENT_POLICY,
    };
    return new Response(body, { status: body ? 200 : 404, headers });
  });
  const { defaultSession } = session;
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !url.startsWith(`${ORIGIN}/`) }));
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerLanguages([]);
}
