import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PAGE = join('docs', 'performance.md');

/** Replaces the page's blocks, which lie between `<!-- name -->` and `<!-- end -->`. */
export function publish(blocks: Record<string, string>): void {
  let page = readFileSync(PAGE, 'utf8');
  for (const [name, text] of Object.entries(blocks))
    page = page.replace(
      new RegExp(`(<!-- ${name} -->)[^]*?(<!-- end -->)`),
      (_, open, end) => `${open}\n\n${text}\n\n${end}`,
    );
  writeFileSync(PAGE, page);
  spawnSync(process.execPath, [join('node_modules', '@biomejs', 'biome', 'bin', 'biome'), 'format', '--write', PAGE]);
}

/** Figures from two machines must not share the page. */
export function isPublishedMachine(line: string): boolean {
  return readFileSync(PAGE, 'utf8').includes(line);
}
