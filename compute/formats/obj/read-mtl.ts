import { describeError, isCancelled } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { getBlob } from '../../core/store.ts';
import { quoted } from '../../core/wording.ts';
import type { Material, Texture } from '../../geometry/material.ts';
import type { Place } from '../format.ts';
import { TextureFiles } from '../images/import-textures.ts';
import { Companions } from '../io/companions.ts';
import { fileNameOf, stemOf } from '../io/paths.ts';
import { unwrap } from '../io/unwrap.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { type MapStatement, type MtlEntry, parseMtl, unquoted } from './parse-mtl.ts';

function nameKey(name: string): string {
  return name.normalize('NFC').toLowerCase().replace(/\s+/g, ' ');
}

/** The materials of an OBJ's MTL files. A fault in one of them costs its materials, never the mesh. */
export class MaterialLibrary {
  /** False once a warning has named a file that could not be read. */
  isWhole = true;
  private readonly entries = new Map<string, { entry: MtlEntry; textures: TextureFiles }>();
  private readonly mappings = new Map<Material['textures'], number[]>();
  private readonly namesByKey = new Map<string, string>();

  private constructor(
    private readonly job: Job,
    private readonly place: Place,
  ) {}

  static async open(job: Job, place: Place, statements: string[]): Promise<MaterialLibrary> {
    const library = new MaterialLibrary(job, place);
    for (const path of await library.findFiles(statements)) await library.readFile(path);
    return library;
  }

  /** A mesh that names no material takes the library's only one, if `isAlone`. */
  async load(name: string, isAlone: boolean): Promise<Material | undefined> {
    const takesOnlyOne = name === '' && isAlone && this.entries.size === 1;
    const found = takesOnlyOne
      ? [...this.entries.values()][0]
      : (this.entries.get(name) ?? this.entries.get(this.namesByKey.get(nameKey(name)) ?? name));
    if (!found) return undefined;
    const { emissive, ...material } = structuredClone(found.entry.material);
    for (const keyword of found.entry.unreadMaps)
      this.job.warn(`the materials' ${quoted(keyword)} textures are not read`);
    for (const map of found.entry.maps) await this.addMap(material, map, found.textures);

    // Maya writes black wherever a texture takes the colour's place.
    const isBlack = (color: number[]): boolean => color.slice(0, 3).every((value) => value === 0);
    if (material.textures.color && isBlack(material.color)) material.color.fill(1, 0, 3);
    const glow: Material['emissive'] =
      emissive && !isBlack(emissive) ? emissive : material.textures.emissive && [1, 1, 1];
    return { ...material, ...(glow && { emissive: glow }), ...(material.color[3] < 1 && { alphaMode: 'blend' }) };
  }

  /** The scale along u and v, and then the offset, that a loaded material gives its texture coordinates. */
  mappingOf({ textures }: Material): number[] {
    return this.mappings.get(textures) ?? [1, 1, 0, 0];
  }

  private async findFiles(statements: string[]): Promise<Set<string>> {
    const companions = new Companions(this.place);
    const paths = new Set<string>();
    const missing: string[] = [];
    for (const statement of statements) {
      // A statement may list several files, or one with spaces in its name.
      const whole = unquoted(statement);
      const names = (await companions.find(whole, true)) ? [whole] : statement.split(/(?<=\.mtl"?)\s+/i).map(unquoted);
      for (const name of names) {
        const path = await companions.find(name, true);
        if (path === undefined) missing.push(name);
        else paths.add(path);
      }
    }
    // People rename an OBJ and its MTL together, and leave the statement as it was.
    const namesake = paths.size === 0 ? await companions.find(`${stemOf(this.place.path)}.mtl`, false) : undefined;
    if (namesake !== undefined) paths.add(namesake);
    const remedy = namesake === undefined ? '' : `; read ${quoted(fileNameOf(namesake))} in its place`;
    for (const name of missing) this.warnOfFile(name, `is missing${remedy}`);
    return paths;
  }

  private async readFile(path: string): Promise<void> {
    const companions = new Companions(this.place, path);
    const textures = new TextureFiles(this.job, companions);
    try {
      const entries = await companions.read(path, async (file) =>
        parseMtl(new LineScanner(await unwrap(this.job, file))),
      );
      for (const entry of entries) {
        this.entries.set(entry.material.name, { entry, textures });
        this.namesByKey.set(nameKey(entry.material.name), entry.material.name);
      }
    } catch (error) {
      if (isCancelled(error)) throw error;
      this.warnOfFile(path, `is not read: ${describeError(error)}`);
    }
  }

  private warnOfFile(path: string, fault: string): void {
    this.job.warn(`the material file ${quoted(fileNameOf(path))} ${fault}`);
    this.isWhole = false;
  }

  private async addMap(
    material: Material,
    { slot, file, options, mayHoldHeights }: MapStatement,
    files: TextureFiles,
  ): Promise<void> {
    const texture = await files.load(file);
    if (!texture) return;
    if (mayHoldHeights && !(await this.holdsNormals(texture))) {
      return this.job.warn(`left out the bump map ${quoted(texture.name)}: only normal maps are read`);
    }
    const pair = (option: string, neutral: number): number[] =>
      [0, 1].map((axis) => Number(options.get(option)?.[axis] ?? neutral));
    const mapping = [...pair('s', 1), ...pair('o', 0)];
    const earlier = this.mappings.get(material.textures);
    if (earlier && earlier.join() !== mapping.join())
      this.job.warn(`the textures of ${quoted(material.name)} are mapped in different ways; all now follow one`);
    if ((!earlier || slot === 'color') && mapping.every(Number.isFinite)) this.mappings.set(material.textures, mapping);
    material.textures[slot] = options.get('clamp')?.[0] === 'on' ? { ...texture, wrap: ['clamp', 'clamp'] } : texture;
    const strength = Number(options.get('bm')?.[0]);
    if (slot === 'normal' && Number.isFinite(strength) && strength !== 1) material.normalScale = strength;
  }

  /** Normals point mostly out of the surface, which makes their image blue. Heights are grey. */
  private async holdsNormals({ image }: Texture): Promise<boolean> {
    const { decodeImage } = await import('../images/codecs.ts');
    const bytes = await getBlob(this.job.store, image, Uint8Array);
    try {
      const { data } = await decodeImage(bytes);
      let blueness = 0;
      for (let at = 0; at < data.length; at += 4) blueness += data[at + 2] - (data[at] + data[at + 1]) / 2;
      return blueness / (data.length / 4) > 32;
    } catch {
      return false;
    }
  }
}
