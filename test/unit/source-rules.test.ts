import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const COMPUTE = join(import.meta.dirname, '../../compute');

test('no module of the core keeps a scratch array, which two jobs on one thread would share', () => {
  const files = readdirSync(COMPUTE, { recursive: true }).filter((name) => /^(?!hosts).*\.ts$/.test(name));
  const scratch = /^(export )?(const|let) [a-z[][^=]*= \[?(new \w*Array\(|\];)/m;
  expect(files.length).toBeGreaterThan(100);
  expect(files.filter((name) => scratch.test(readFileSync(join(COMPUTE, name), 'utf8')))).toEqual([]);
});

test('an exported type or function has one meaning', () => {
  const names = ['.', '../renderer', '../electron', '../resources'].flatMap((folder) =>
    readdirSync(join(COMPUTE, folder), { recursive: true })
      .filter((name) => /(?<!\.d|\.as)\.tsx?$/.test(name))
      .flatMap((name) => {
        const exported = readFileSync(join(COMPUTE, folder, name), 'utf8').matchAll(
          /^export (?:async )?(?:interface|type|class|function\*?) (\w+)/gm,
        );
        return [...new Set(Array.from(exported, ([, own]) => own))];
      }),
  );
  expect(names.filter((name, at) => name !== 'run' && names.indexOf(name) !== at)).toEqual([]);
});
