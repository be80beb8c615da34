import { type Command, InvalidArgumentError, Option } from 'commander';
import { UNITS, UP_AXES } from '../../../geometry/frame.ts';
import { parseNumber } from '../../../tools/parameters.ts';

/** `-o`, and a flag for each of the `ResultOptions` that shape the file, under the same name. */
export function addOutputOptions(command: Command, help: string, isRequired = true): Command {
  return command
    .addOption(new Option('-o, --output <FILE>', help).makeOptionMandatory(isRequired))
    .option('--text', 'write PLY, STL or NRRD as text')
    .option('--color-bits <BITS>', "PLY's colours: 8 by default, or 16 to keep deeper ones", parseColorBits)
    .option('--max-texture-size <PIXELS>', 'shrink textures that have a longer side', parsePixels)
    .addOption(new Option('--to-units <UNITS>', 'scale the output to these units').choices(UNITS.slice(1)))
    .addOption(new Option('--to-up <AXIS>', 'turn the output so that this axis is up').choices(UP_AXES))
    .option('--keep-coordinates', 'do not convert known units to those that GLB, STL or 3MF expect')
    .option('--compress', 'compress GLB or glTF geometry with meshopt');
}

function parseColorBits(text: string): number {
  if (text !== '8' && text !== '16') throw new InvalidArgumentError('It must be 8 or 16.');
  return Number(text);
}

function parsePixels(text: string): number {
  const pixels = parseNumber(text);
  if (!Number.isInteger(pixels) || pixels < 1) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return pixels;
}
