import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createProgram } from '../../compute/hosts/node/cli/program.ts';
import { TOOLS } from '../../compute/tools/registry.ts';
import { referencePage } from '../../scripts/reference.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
  ...readdirSync(join(ROOT, 'compute'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `compute/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

test('the reference page is as "npm run docs" writes it', async () => {
  await expect(referencePage()).toMatchFileSnapshot(join(ROOT, 'docs', 'reference.md'));
});

test('every link in the manual leads to a file, and to a heading in it', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the manual's commands and the tools' examples use only flags that exist", () => {
  const { commands } = createProgram(() => undefined);
  const lines = [
    ...PAGES.flatMap(
      (page) =>
        read(page)
          .replaceAll('\\\n', '')
          .match(/^meshwright .*/gm) ?? [],
    ),
    ...TOOLS.map(({ example }) => example),
  ];
  const wrong = lines.filter((line) => {
    const [, name, ...words] = line.replace(/ (#|\||&&).*/, '').split(/\s+/);
    const flags = commands.find((command) => command.name() === name)?.options.map(({ long }) => long);
    return !flags || words.some((word) => word.startsWith('--') && !flags.includes(word.split('=')[0]));
  });
  expect(lines.length).toBeGreaterThan(TOOLS.length);
  expect(wrong).toEqual([]);
});
