import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseNumber } from '../../../tools/parameters.ts';

/** `-o`, and a flag for each of `WriteOptions` under the same name. */
export function addOutputOptions(command: Command, help: string, isRequired = true): Command {
  return command
    .addOption(new Option('-o, --output <FILE>', help).makeOptionMandatory(isRequired))
    .option('--text', 'write PLY or STL as text')
    .option('--max-texture-size <PIXELS>', 'shrink textures that have a longer side', parsePixels)
    .option('--compress', 'compress GLB or glTF geometry with meshopt');
}

function parsePixels(text: string): number {
  const pixels = parseNumber(text);
  if (!Number.isInteger(pixels) || pixels < 1) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return pixels;
}
