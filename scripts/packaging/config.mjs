import { join } from 'node:path';
import { runnerImport } from 'vite';
import { LICENCES_FILE } from '../build/licences.mjs';
import { ROOT } from '../setup/shell.mjs';

/** On Linux "meshwright" is left to the command line. */
export const LINUX_PROGRAM = 'meshwright-editor';
export const ICONS = join(ROOT, 'resources', 'icons');
export const CATEGORIES = 'Graphics;3DGraphics;';
export const SYNOPSIS = 'Workstation for scans, CAD meshes and point clouds';
/** Debian 13 and Ubuntu 24.04 added the suffix. GTK brings the other libraries that Electron links to. */
export const DEPENDS = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1', 'libudev1'];
export const RECOMMENDS = ['mesa-vulkan-drivers | vulkan-icd'];

/** @type {{ module: typeof import('../../compute/formats/registry.ts') }} */
const { module: registry } = await runnerImport(join(ROOT, 'compute/formats/registry.ts'), { logLevel: 'warn' });

export const FILE_TYPES = [
  { extensions: ['mwproj'], mimeType: 'application/x-meshwright-project', description: 'Meshwright project' },
  ...registry.FORMATS.flatMap((format) =>
    format.mediaType
      ? { extensions: registry.extensionsOf(format), mimeType: format.mediaType, description: `${format.name} file` }
      : [],
  ),
];

/** @returns {import('electron-builder').Configuration} A new one each time, because electron-builder changes it. */
export function builderConfig() {
  return {
    appId: 'app.meshwright',
    // The deb packager insists on a home page, and the project has none.
    extraMetadata: { homepage: '' },
    files: ['dist/{electron,preload,compute-preload,renderer}/**', 'resources/icons/256x256.png', '!node_modules'],
    extraResources: [{ from: `dist/electron/${LICENCES_FILE}`, to: LICENCES_FILE }],
    // Plain files, so that the parts under the LGPL can be replaced.
    asar: false,
    // No other program may run its own code as Meshwright, with the permissions that the user gave to Meshwright.
    electronFuses: {
      runAsNode: false,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      grantFileProtocolExtraPrivileges: false,
      resetAdHocDarwinSignature: true,
    },
    // Everything that the app runs is bundled, so there are no packages to collect. Dawn is for the command line.
    beforeBuild: async () => false,
    // No updater, and none of its files.
    publish: null,
    electronLanguages: ['en-US', 'en-GB', 'en', 'en_GB'],
    icon: join(ICONS, '1024x1024.png'),
    fileAssociations: FILE_TYPES.flatMap(({ extensions, mimeType, description }, index) =>
      extensions.map((ext) => ({
        ext,
        name: `Meshwright.${ext}`,
        mimeType,
        description,
        ...(index === 0 ? { role: 'Editor', rank: 'Owner' } : { role: 'Viewer', rank: 'Alternate' }),
      })),
    ),
    linux: {
      target: ['AppImage', 'deb'],
      executableName: LINUX_PROGRAM,
      syncDesktopName: true,
      icon: ICONS,
      category: CATEGORIES,
      synopsis: SYNOPSIS,
      maintainer: 'The Meshwright project',
    },
    deb: { depends: DEPENDS, recommends: RECOMMENDS },
    win: { target: ['nsis'] },
    // electron-builder associates files only in an installation for all users.
    nsis: { oneClick: false, perMachine: true, allowToChangeInstallationDirectory: true, differentialPackage: false },
    mac: { target: ['dmg'], category: 'public.app-category.graphics-design' },
    dmg: { writeUpdateInfo: false },
  };
}
