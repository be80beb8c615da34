import { type Command, Option } from 'commander';

/** `-o`, and a flag for each of `WriteOptions` under the same name. */
export function addOutputOptions(command: Command, help: string, isRequired = true): Command {
  return command
    .addOption(new Option('-o, --output <FILE>', help).makeOptionMandatory(isRequired))
    .option('--text', 'write PLY or STL as text');
}
