// The library's .d.ts: its written types, and each tool's options from its declaration.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../setup/shell.mjs';

/** @import { ToolInfo } from '../../compute/hosts/node/library/api.d.ts' */

const ANY_TOOL = '  [tool: string]: { options: Record<string, unknown> };';

/**
 * @param {string} help
 * @param {string} field
 */
const documented = (help, field) => [`/** ${help.replaceAll('*/', '* /')} */`, field];

/** @param {ToolInfo} tool */
function entryOf({ name, summary, inputs, parameters, output }) {
  const fields = [
    ...inputs
      .slice(1)
      .flatMap(({ name, help, isOptional, isRepeated }) =>
        documented(help, `${name}${isOptional ? '?' : ''}: Model${isRepeated ? ' | readonly Model[]' : ''};`),
      ),
    ...parameters.flatMap(({ name, help, type, accepts, choices, default: fallback, isRequired }) => {
      const values = choices?.map((choice) => `'${choice}'`).join(' | ') ?? type.replace(/.*\[\]/, 'readonly $&');
      const notes = [
        ...(type.startsWith('number') ? [`It is ${accepts}.`] : []),
        ...(fallback === undefined ? [] : [`@default ${JSON.stringify(fallback)}`]),
      ];
      return documented([help, ...notes].join(' '), `${name}${isRequired ? '' : '?'}: ${values};`);
    }),
  ];
  return [
    ...documented(summary, `'${name}': {`),
    ...(fields.length > 0
      ? ['  options: {', ...fields.map((line) => `    ${line}`), '  };']
      : ['  options: Record<string, never>;']),
    ...(output === 'input' ? [] : [`  output: ${output === 'varies' ? 'Model' : `ModelOf<'${output}'>`};`]),
    '};',
  ].map((line) => `  ${line}`);
}

/** @param {string} folder Holds the built library.js. */
export async function writeLibraryTypes(folder) {
  /** @type {{ tools: ToolInfo[] }} */
  const { tools } = await import(pathToFileURL(join(folder, 'library.js')).href);
  const written = readFileSync(join(ROOT, 'compute', 'hosts', 'node', 'library', 'api.d.ts'), 'utf8');
  const filled = written.replace(/^\/\/.*\s*/, '').replace(ANY_TOOL, () => tools.flatMap(entryOf).join('\n'));
  // Without an export list, a declaration file exports even what is not marked.
  writeFileSync(join(folder, 'library.d.ts'), `${filled}\nexport {};\n`);
}
