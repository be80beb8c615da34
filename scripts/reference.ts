// Writes the manual's reference page from the commands themselves, so that it says what `--help` says.
import type { Command, Option } from 'commander';
import { createProgram } from '../compute/hosts/node/cli/program.ts';
import type { ToolDeclaration } from '../compute/tools/declaration.ts';
import { flagOf } from '../compute/tools/parameters.ts';
import { TOOL_GROUPS } from '../compute/tools/registry.ts';

const INTRODUCTION = `# Reference

<!-- Written by "npm run docs" from the tools' declarations. -->

Every tool, with its flags and their names in the window. Each also takes the [common flags](command-line.md#common-flags).
In a recipe and the library a flag is in camel case: \`--voxel-size\` is \`voxelSize\`. Lengths are in the layer's units.`;

const cell = (text: string): string => text.replaceAll('|', '\\|').replaceAll('<', '&lt;');

function sectionOf(tool: ToolDeclaration, command: Command): string {
  const declared = [...tool.inputs, ...tool.parameters];
  const rowOf = (option: Option): string[][] => {
    const flag = option.long?.replace(/^--no-/, '--');
    const label = declared.find((one) => flagOf(one) === flag)?.label ?? (flag === '--output' ? '' : undefined);
    return label === undefined ? [] : [[option.flags.replace(/[<>]/g, ''), label, option.description]];
  };
  const rows = [
    ...command.registeredArguments.map((argument) => [
      argument.name().toUpperCase(),
      tool.inputs.find(({ name }) => name === argument.name())?.label ?? '',
      argument.description,
    ]),
    ...command.options.flatMap(rowOf),
  ];
  return [
    `### ${tool.name}`,
    `**${tool.title}.** ${tool.summary}`,
    `\`\`\`sh\n${tool.example}\n\`\`\``,
    [
      '| Input or flag | In the window | Meaning |',
      '| --- | --- | --- |',
      ...rows.map(([flag, label, help]) => `| \`${cell(flag)}\` | ${cell(label)} | ${cell(help)} |`),
    ].join('\n'),
  ].join('\n\n');
}

export function referencePage(): string {
  const commands = new Map(createProgram(() => undefined).commands.map((command) => [command.name(), command]));
  const index = TOOL_GROUPS.map(
    ({ title, tools }) => `| ${title} | ${tools.map(({ name }) => `[\`${name}\`](#${name})`).join(', ')} |`,
  );
  const groups = TOOL_GROUPS.flatMap(({ title, tools }) => [
    `## ${title}`,
    ...tools
      .filter((tool) => TOOL_GROUPS.find((group) => group.tools.includes(tool))?.title === title)
      .map((tool) => sectionOf(tool, commands.get(tool.name) as Command)),
  ]);
  return `${[INTRODUCTION, ['| Group | Tools |', '| --- | --- |', ...index].join('\n'), ...groups].join('\n\n')}\n`;
}
