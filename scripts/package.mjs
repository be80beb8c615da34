// npm run dist: this system's installers, in release/. npm run package (--dir): only the app, unpacked.
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ensureElectron } from './setup/electron.mjs';
import { installAndBuild } from './setup/project.mjs';
import { announce, isOnPath, main, ROOT, SetupError } from './setup/shell.mjs';

const RELEASE = join(ROOT, 'release');
const DOWNLOAD_FAILURE =
  /ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|E\w+UNREACH|Response code|status code|download|certificate|tunnel|fetch failed/i;

/**
 * Nothing, with the reason said, if a packager could not be downloaded. Any other failure is thrown.
 * @param {string} what
 * @param {Promise<string[]>} building
 * @returns {Promise<string[]>}
 */
function unlessOffline(what, building) {
  return building.catch((error) => {
    if (!DOWNLOAD_FAILURE.test(`${error.code} ${error.message}`)) throw error;
    announce(`The packager for ${what} could not be downloaded: ${error.message.split('\n')[0]}`);
    return [];
  });
}

/** @param {string} electron */
async function makeAll(electron) {
  // These cannot be imported until the packages are installed.
  const { wrapAsDeb } = await import('./packaging/deb.mjs');
  const { buildInstallers, layOutApp } = await import('./packaging/builder.mjs');
  if (process.argv.includes('--dir')) return [await layOutApp(electron, RELEASE)];
  if (process.platform !== 'linux') return unlessOffline('the installer', buildInstallers(electron, RELEASE));

  const app = await layOutApp(electron, RELEASE);
  const images = await unlessOffline('AppImage', buildInstallers(electron, RELEASE, { target: 'AppImage', app }));
  const debs = await unlessOffline('deb', buildInstallers(electron, RELEASE, { target: 'deb', app }));
  if (debs.length === 0 && isOnPath('dpkg-deb')) {
    announce('Making the deb with dpkg-deb instead.');
    debs.push(wrapAsDeb(app, RELEASE));
  }
  return [...images, ...debs];
}

main(async () => {
  installAndBuild();
  const electron = ensureElectron();
  rmSync(RELEASE, { recursive: true, force: true });
  const made = await makeAll(electron);
  if (made.length === 0) throw new SetupError('No installer was made. "npm run package" needs no packager.');
  if (!electron.startsWith(ROOT))
    announce(`This was built on ${electron}. Build a release for others on Electron's own download.`);
  for (const path of made) console.log(`Made ${relative(ROOT, path)}`);
  return 0;
});
