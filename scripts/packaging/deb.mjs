// A deb made with the system's own dpkg-deb, for where electron-builder cannot download its packager.
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { LICENCES_FILE } from '../build/licences.mjs';
import { capture, ROOT } from '../setup/shell.mjs';
import { CATEGORIES, DEPENDS, FILE_TYPES, ICONS, LINUX_PROGRAM, RECOMMENDS, SYNOPSIS } from './config.mjs';

const { name, productName, version, description, author } = JSON.parse(
  readFileSync(join(ROOT, 'package.json'), 'utf8'),
);
const HOME = `/opt/${productName}`;

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=${productName}
Comment=${SYNOPSIS}
Exec=${HOME}/${LINUX_PROGRAM} %F
Icon=${LINUX_PROGRAM}
Terminal=false
StartupWMClass=${LINUX_PROGRAM}
Categories=${CATEGORIES}
MimeType=${FILE_TYPES.map(({ mimeType }) => `${mimeType};`).join('')}
`;

const MIME_TYPES = [
  '<?xml version="1.0" encoding="UTF-8"?>',
  '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
  ...FILE_TYPES.flatMap(({ extensions, mimeType, description }) => [
    `  <mime-type type="${mimeType}">`,
    `    <comment>${description}</comment>`,
    ...extensions.map((extension) => `    <glob pattern="*.${extension}"/>`),
    '  </mime-type>',
  ]),
  '</mime-info>\n',
].join('\n');

const COPYRIGHT = `The licences of what ${productName} contains are in:
  ${HOME}/resources/${LICENCES_FILE}
  ${HOME}/LICENSE.electron.txt
  ${HOME}/LICENSES.chromium.html
`;

/**
 * The assembled Electron's ANGLE links to one library more than Electron's own.
 * @param {string} app
 */
function dependsOf(app) {
  const angle = join(app, 'libGLESv2.so');
  return existsSync(angle) && readFileSync(angle).includes('libXNVCtrl.so.0') ? [...DEPENDS, 'libxnvctrl0'] : DEPENDS;
}

/**
 * Returns the deb's path. It needs no install scripts: dpkg's triggers renew the menus, icons and file types.
 * @param {string} app The unpacked app.
 * @param {string} output
 * @param {'gzip' | 'none'} compression
 */
export function wrapAsDeb(app, output, compression = 'gzip') {
  const tree = mkdtempSync(join(output, 'deb-'));
  /** @param {string} path */
  const place = (path) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    return join(tree, path);
  };
  try {
    cpSync(app, place(HOME), { recursive: true, verbatimSymlinks: true });
    symlinkSync(`${HOME}/${LINUX_PROGRAM}`, place(`/usr/bin/${LINUX_PROGRAM}`));
    writeFileSync(place(`/usr/share/applications/${LINUX_PROGRAM}.desktop`), DESKTOP_ENTRY);
    writeFileSync(place(`/usr/share/mime/packages/${LINUX_PROGRAM}.xml`), MIME_TYPES);
    writeFileSync(place(`/usr/share/doc/${name}/copyright`), COPYRIGHT);
    for (const icon of readdirSync(ICONS))
      cpSync(
        join(ICONS, icon),
        place(`/usr/share/icons/hicolor/${icon.replace('.png', '')}/apps/${LINUX_PROGRAM}.png`),
      );

    const control = {
      Package: name,
      Version: version.replace('-', '~'),
      Architecture: capture('dpkg', ['--print-architecture']).trim(),
      Maintainer: author,
      'Installed-Size': Number.parseInt(capture('du', ['--summarize', '--apparent-size', '-k', tree]), 10),
      Depends: dependsOf(app).join(', '),
      Recommends: RECOMMENDS.join(', '),
      Section: 'graphics',
      Priority: 'optional',
      Description: `${SYNOPSIS}\n ${description}`,
    };
    const lines = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`);
    writeFileSync(place('/DEBIAN/control'), lines.join(''));
    capture('chmod', ['-R', 'u=rwX,go=rX,a-s', tree]);
    // Chromium's sandbox starts through this helper where user namespaces are restricted, as on Ubuntu 24.04.
    chmodSync(join(tree, HOME, 'chrome-sandbox'), 0o4755);

    const deb = join(output, `${name}_${version}_${control.Architecture}.deb`);
    const level = compression === 'gzip' ? ['-z6'] : [];
    capture('dpkg-deb', ['--root-owner-group', `-Z${compression}`, ...level, '--build', tree, deb]);
    return deb;
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
}
