// The licences of the packages whose code is really in the bundles.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { ROOT } from '../setup/shell.mjs';

export const LICENCES_FILE = 'THIRD-PARTY-LICENCES.txt';
const LICENCE_NAME = /^(licen[cs]e|copying|notice)([.-].*)?$/i;
const RULE = '='.repeat(80);

/**
 * Adds to `folders` each package that gives a bundle a module or a file.
 * @param {Set<string>} folders
 * @returns {import('vite').Plugin}
 */
export function notePackages(folders) {
  let root = ROOT;
  return {
    name: 'note-packages',
    configResolved(config) {
      root = config.root;
    },
    generateBundle(_options, bundle) {
      for (const file of Object.values(bundle)) {
        const ids = file.type === 'chunk' ? file.moduleIds : file.originalFileNames.map((name) => resolve(root, name));
        for (const id of ids) {
          const folder = /^\0?(.*\/node_modules\/(@[^/]+\/)?[^/]+)\//.exec(id.replaceAll('\\', '/'))?.[1];
          if (folder) folders.add(folder);
        }
      }
    },
  };
}

/**
 * Codecs keep the licences of the C libraries inside them in subfolders.
 * @param {string} folder
 * @param {number} depth
 * @returns {string[]}
 */
function licenceFiles(folder, depth = 1) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return LICENCE_NAME.test(entry.name) ? [path] : [];
    return depth > 0 && entry.name !== 'node_modules' ? licenceFiles(path, depth - 1) : [];
  });
}

/** @param {string} folder */
function sectionOf(folder) {
  const { name, version, license, author, repository } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = licenceFiles(folder).map(
    (path) => `--- ${relative(folder, path).replaceAll(sep, '/')}\n\n${readFileSync(path, 'utf8').trim()}`,
  );
  if (texts.length === 0) {
    const standard = join(ROOT, 'resources', 'licences', `${license}.txt`);
    if (!existsSync(standard)) throw new Error(`${name} is bundled but has no licence text; put one in ${standard}`);
    texts.push(readFileSync(standard, 'utf8').trimEnd());
  }
  const heading = [
    `${name} ${version} (${license})`,
    ...(author ? [`By ${author.name ?? author}`] : []),
    ...(repository ? [`Source: ${repository.url ?? repository}`] : []),
  ];
  return [RULE, ...heading, RULE, '', texts.join('\n\n'), ''].join('\n');
}

/** @param {Set<string>} folders */
export function licencesOf(folders) {
  const sections = new Set([...folders].map(sectionOf).sort());
  return ['Meshwright contains the following packages, each under its own licence.\n', ...sections].join('\n');
}
