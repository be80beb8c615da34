import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { FileError, InputError } from '../../../core/errors.ts';
import { extensionOf, stemOf, withoutGzipExtension } from '../../../formats/io/paths.ts';
import { commonFolder, isWithin, locationOf, realPathOf } from '../real-paths.ts';
import { type InputStamp, inputStampOf, readRecord, stampOf, writeRecord } from '../result-records.ts';
import type { BatchInputs } from './inputs.ts';
import { folderAboveNamesakes, namesakesBeside } from './namesakes.ts';

interface ResultSettings {
  recipe: InputStamp;
  outDir: string;
  suffix?: string;
  force?: boolean;
}

export interface ResultPlace {
  /** The result's path without its extension. */
  stem: string;
  /** The input's own result, if it need not be made again. */
  done?: string;
  /** Whether files that exist may be replaced. */
  replaces?: boolean;
  warnings: string[];
}

/** Says where each input's result goes, so that its path tells its input and no input is given another's result. */
export class BatchResults {
  private readonly base: string;
  /** The real paths of the inputs. */
  private readonly inputs: Set<string>;
  private readonly pseudonyms: BatchInputs['pseudonyms'];
  private readonly usesOfStems = new Map<string, number>();
  /** The input's location for each path that this run has given out, by `keyOf`. */
  private readonly claims = new Map<string, string>();

  constructor(
    { files, base, pseudonyms }: BatchInputs,
    private readonly settings: ResultSettings,
  ) {
    const workingFolder = process.cwd();
    this.base = folderAboveNamesakes(
      files.map((file) => resolve(file)),
      base,
      (folder) => this.isToldByOutDir(folder) || isWithin(workingFolder, realPathOf(folder)),
    );
    this.pseudonyms = pseudonyms;
    this.inputs = new Set(files.map(realPathOf));
    for (const key of files.map(stemKeyOf)) this.usesOfStems.set(key, (this.usesOfStems.get(key) ?? 0) + 1);
  }

  /** `extensions` are all that the result may get. A path that is another's gives way to one with more of the input's in it. */
  async placeOf(file: string, extensions: string[]): Promise<ResultPlace> {
    const { outDir, suffix = '' } = this.settings;
    const [path, location] = [resolve(file), locationOf(file)];
    const names = namesFor(file, this.pseudonyms.get(path)).slice(this.usesOfStems.get(stemKeyOf(file)) === 1 ? 0 : 1);
    const warnings: string[] = [];
    for (let base = this.base; names.length > 0; ) {
      const stem = join(outDir, this.wayTo(dirname(path), base), names[0] + suffix);
      const outputs = extensions.map((extension) => `${stem}.${extension}`);
      if (outputs.some((output) => realPathOf(output) === realPathOf(file)))
        throw new InputError('its result would replace it; choose another --out-dir');
      const rivals = await Promise.all(outputs.map((output) => this.rivalFor(output, file, base)));
      const rival = rivals.find((other) => other !== undefined);
      if (rival === undefined) {
        for (const output of outputs) this.claims.set(keyOf(output), location);
        // Outputs are atomic, so one that exists is whole.
        const existing = outputs.find((output) => existsSync(output));
        if ([...this.pseudonyms].some(([named, pseudonym]) => isWithin(path, named) && stem.includes(pseudonym)))
          warnings.push(`its path names the patient, so its result is ${stem}`);
        const place = { stem, replaces: this.settings.force, warnings };
        return existing === undefined || this.settings.force
          ? place
          : withExisting(place, existing, file, this.settings.recipe);
      }
      const taken = outputs[rivals.indexOf(rival)];
      if (!this.claims.has(keyOf(taken)) && !outputs.some((output) => this.inputs.has(realPathOf(output))))
        warnings[0] ??= `${taken} belongs to another input, so this file's result has a longer path`;
      const above = commonFolder(base, rival);
      if (above === base || rival === dirname(location)) names.shift();
      else base = above;
    }
    throw new InputError("each name that its result could take is another file's; choose another --out-dir");
  }

  /** For each file that a result is written to, such as a texture or a further level of detail. */
  checkFree(path: string, file: string): void {
    if (this.inputs.has(realPathOf(path))) throw new FileError(path, 'is an input, which a result may not replace');
    const owner = readRecord(path)?.source.location;
    if (owner !== undefined && owner !== locationOf(file) && existsSync(owner))
      throw new FileError(path, `is a result of ${owner}, which the result of ${file} may not replace`);
  }

  record(written: string[], source: InputStamp): void {
    for (const path of written) {
      this.claims.set(keyOf(path), source.location);
      writeRecord(path, { source, recipe: this.settings.recipe });
    }
  }

  /** A folder on another drive is mirrored from that drive's root. */
  private wayTo(folder: string, base: string): string {
    const start = isWithin(folder, base) ? base : parse(folder).root;
    const names = relative(start, folder).split(sep).filter(Boolean);
    return join(...names.map((name, at) => this.pseudonyms.get(join(start, ...names.slice(0, at + 1))) ?? name));
  }

  /** If `output` is or may be another input's, a folder that holds that input. */
  private async rivalFor(output: string, file: string, base: string): Promise<string | undefined> {
    const { force } = this.settings;
    const location = locationOf(file);
    const claim = this.claims.get(keyOf(output)) ?? location;
    if (claim !== location) return dirname(claim);
    if (!existsSync(output)) return undefined;
    if (this.inputs.has(realPathOf(output))) return dirname(location);
    const source = readRecord(output)?.source;
    if (source) {
      const isGone = !existsSync(source.location);
      const isOwn = source.location === location || (isGone && (force || (await isMoved(source, file))));
      return isOwn ? undefined : dirname(source.location);
    }
    // With no record, a result is the file's own only if no namesake could have given it the same path.
    if (force) return undefined;
    const isBare = basename(output).startsWith(`${stemOf(file)}${this.settings.suffix ?? ''}.`);
    if (isBare && namesakesBeside(file).some((other) => realPathOf(other) !== realPathOf(output)))
      return dirname(location);
    const above = folderAboveNamesakes([resolve(file)], base, (folder) => this.isToldByOutDir(folder));
    return above === base ? undefined : above;
  }

  /** Whether the results' folder lies in this one or is named after it, so that their paths need not repeat it. */
  private isToldByOutDir(folder: string): boolean {
    const { outDir } = this.settings;
    return (
      isWithin(realPathOf(outDir), realPathOf(folder)) || relative('.', outDir).split(sep).includes(basename(folder))
    );
  }
}

/** A result is made again if its recipe was edited or its input holds something else, as when scans reuse one name. */
async function withExisting(
  place: ResultPlace,
  output: string,
  file: string,
  recipe: InputStamp,
): Promise<ResultPlace> {
  const record = readRecord(output);
  if (!record) return { ...place, done: output };
  const { stamp, hash } = record.source;
  const isSameRecipe = record.recipe?.hash === recipe.hash;
  if (isSameRecipe && (stamp === stampOf(file) || hash === (await inputStampOf(file)).hash))
    return { ...place, done: output };
  if (!isSameRecipe && record.recipe?.location !== recipe.location)
    throw new InputError(`another recipe made ${output}; choose another --out-dir, or give --force to replace it`);
  if (record.stamp !== stampOf(output))
    throw new InputError(`${output} is out of date, but has been edited; give --force to replace it`);
  return { ...place, replaces: true };
}

async function isMoved({ stamp, hash }: InputStamp, file: string): Promise<boolean> {
  return stamp === stampOf(file) && hash === (await inputStampOf(file)).hash;
}

/** From the plainest to one that no other file gets: scan, scan-ply, scan-ply-3fa9c1. */
function namesFor(file: string, pseudonym?: string): string[] {
  const extended = pseudonym ?? `${stemOf(file)}-${extensionOf(withoutGzipExtension(file))}`;
  const tag = createHash('sha256').update(locationOf(file)).digest('hex').slice(0, 6);
  return [pseudonym ?? stemOf(file), extended.toLowerCase(), `${extended}-${tag}`];
}

/** Letter case is ignored, as most disks ignore it. */
function keyOf(path: string): string {
  return resolve(path).normalize().toLowerCase();
}

function stemKeyOf(file: string): string {
  return keyOf(join(dirname(file), stemOf(file)));
}
