import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../../package.json';
import { describeError, UsageError } from '../../../core/errors.ts';
import { DEFAULT_MEMORY_MB, MIN_MEMORY_MB } from '../../../core/job.ts';
import { listed } from '../../../core/wording.ts';
import { formatsThatWrite } from '../../../formats/registry.ts';
import { UNITS, UP_AXES } from '../../../geometry/frame.ts';
import { BACKENDS } from '../../../gpu/device.ts';
import type { Parameter, ToolDeclaration } from '../../../tools/declaration.ts';
import { acceptedValues, flagOf, parseNumber, parseValue } from '../../../tools/parameters.ts';
import { TOOLS } from '../../../tools/registry.ts';
import type { CommonOptions } from './command-job.ts';
import { addOutputOptions } from './output-options.ts';
import type { RunOptions } from './run-command.ts';
import { isSupervised, say, supervise } from './supervisor.ts';
import { runToolCommand, type ToolOptions } from './tool-command.ts';

const EXIT = { done: 0, failed: 1, usage: 2 };

/** Returns the exit status. */
export async function runCommandLine(args: string[]): Promise<number> {
  let status = EXIT.done;
  try {
    await createProgram((ended) => {
      status = ended;
    }).parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    return reportFailure(error);
  }
}

/** Every command with its flags. The manual's reference page is written from it too. */
export function createProgram(setStatus: (status: number) => void): Command {
  const program = new Command('meshwright')
    .description('WebGPU tools for meshes and point clouds.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined });

  addCommonOptions(program.command('info'))
    .description('Says what a file holds.')
    .argument('<file...>', 'a mesh, cloud, voxel grid, raster, camera model or project; or the tiles of one cloud')
    .action(describeFile);
  addCommonOptions(addOutputOptions(program.command('convert'), 'the file to write; its extension picks the format'))
    .description('Writes a file in another format.')
    .argument('<file...>', 'the file to read, or the tiles of one cloud')
    .action(describeFile);

  for (const tool of TOOLS) {
    const command = addToolCommand(program, tool);
    command.action(async () => {
      setStatus(await runToolCommand(tool, command.args, command.opts<ToolOptions>()));
    });
  }

  addJobOptions(program.command('run'))
    .description('Applies a recipe to each file. It goes on past a bad file, and skips those that are done.')
    .argument('<recipe>', 'a JSON recipe, as the editor exports it')
    .argument('<files...>', 'files, or folders of them')
    .requiredOption('--out-dir <DIR>', 'the folder for the results')
    .option('--extension <EXT>', "the results' format, in place of the recipe's")
    .action(async (recipe: string, paths: string[], options: RunOptions) => {
      setStatus(await (await import('./run-command.ts')).runRecipeCommand(recipe, paths, options));
    });

  program
    .command('doctor')
    .description('Lists the WebGPU adapters and their limits, and says what to install if there is none.')
    .option('--json', 'print one JSON object')
    .action(async ({ json }: { json?: boolean }) => {
      if (isSupervised) await (await import('./doctor.ts')).runDoctor(json);
      else setStatus(await supervise());
    });
  return program;
}

async function describeFile(paths: string[], options: CommonOptions): Promise<void> {
  await (await import('./describe.ts')).describeFile(paths, options);
}

async function reportFailure(error: unknown): Promise<number> {
  const isFromParser = error instanceof CommanderError;
  if (isFromParser && error.exitCode === 0) return EXIT.done;
  if (isFromParser && error.code === 'commander.help') return EXIT.usage;
  if (process.env.MESHWRIGHT_DEBUG) console.error(error);
  await say(`meshwright: ${describeError(error).replace(/^error: /, '')}\n`);
  return isFromParser || error instanceof UsageError ? EXIT.usage : EXIT.failed;
}

function addToolCommand(program: Command, tool: ToolDeclaration): Command {
  const command = program.command(tool.name).description(tool.summary);
  for (const [index, input] of tool.inputs.entries()) {
    if (index === 0 || input.isArgument) {
      const name = `${input.name}${input.isRepeated ? '...' : ''}`;
      command.argument(input.isOptional ? `[${name}]` : `<${name}>`, input.help);
    } else {
      const option = new Option(
        `${flagOf(input)} <PATH>`,
        `${input.help}${input.isRepeated ? ' May be repeated.' : ''}`,
      );
      if (input.isRepeated) option.argParser((path, earlier: string[] = []) => [...earlier, path]);
      command.addOption(option.makeOptionMandatory(!input.isOptional));
    }
  }
  if (tool.output) {
    const { kind } = tool.output;
    const usual = kind ?? tool.output.kindFor?.({});
    const formats = (usual ? [usual] : tool.inputs[0].kinds).flatMap((kind) => formatsThatWrite(kind));
    const extensions = new Set(formats.map(({ extension }) => `.${extension}`));
    addOutputOptions(command, `the file to write: ${listed([...extensions], 'or')}`, kind !== undefined);
  }
  for (const parameter of tool.parameters) command.addOption(optionOf(parameter));
  command.option('--report <FILE.html>', 'also write a page of the figures, with pictures, inputs and settings');
  return addCommonOptions(command).addHelpText('after', `\nExample:\n  ${tool.example}`);
}

/** Values are checked, and defaults filled in, by the declaration's own rules once all flags are known. */
function optionOf(parameter: Parameter): Option {
  const flag = flagOf(parameter);
  if (parameter.type === 'switch') {
    return parameter.default
      ? new Option(flag.replace('--', '--no-'), `Turns off: ${parameter.help}`)
      : new Option(flag, parameter.help);
  }
  const fallback = parameter.default === undefined ? '' : `; default ${parameter.default}`;
  const help = `${parameter.help} (${acceptedValues(parameter)}${fallback})`;
  if (parameter.type === 'choice') return new Option(`${flag} <NAME>`, help);
  return new Option(`${flag} <${parameter.placeholder}>`, help).argParser((text) => parseValue(parameter, text));
}

function addJobOptions(command: Command): Command {
  return command
    .addOption(new Option('--backend <NAME>', 'where tools compute').choices(BACKENDS).default('auto'))
    .option('--memory <MB>', "a tool's budget for working buffers", parseMemory, DEFAULT_MEMORY_MB)
    .option(
      '--cad-tolerance <D>',
      'how far the triangles of a STEP or IGES input may stray from its surfaces',
      parseTolerance,
    )
    .option('--texture-folder <DIR>', "where else a mesh's textures may be")
    .option('--series <N>', 'which series of a DICOM folder to read')
    .option('--json', 'print one JSON object')
    .option('--force', 'replace files that exist');
}

function addCommonOptions(command: Command): Command {
  return addJobOptions(command)
    .option('--preview <FILE.png>', 'also draw the result')
    .addOption(new Option('--units <UNITS>', "the input's units (default: those that its file states)").choices(UNITS))
    .addOption(
      new Option('--up <AXIS>', "the input's axis that is up (default: the format's usual one)").choices(UP_AXES),
    );
}

function parseMemory(text: string): number {
  const megabytes = parseNumber(text);
  if (!(megabytes >= MIN_MEMORY_MB))
    throw new InvalidArgumentError(`It must be a number of megabytes, ${MIN_MEMORY_MB} or more.`);
  return megabytes;
}

function parseTolerance(text: string): number {
  const length = parseNumber(text);
  if (!(length > 0 && length < Infinity)) throw new InvalidArgumentError('It must be a length above 0.');
  return length;
}
