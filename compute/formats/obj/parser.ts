import { InputError } from '../../core/errors.ts';
import { TripleList } from '../../core/triple-list.ts';
import { counted, grouped } from '../../core/wording.ts';
import { CornerList } from '../../geometry/corner-list.ts';
import { checkMeshSize, FaceList } from '../../geometry/face-list.ts';
import type { LineScanner } from '../text/line-scanner.ts';
import { Polypaint } from './polypaint.ts';

/** Statements that hold something which the import leaves out. */
const UNREAD_STATEMENTS: [string, string][] = [
  ['l', 'lines'],
  ['curv', 'free-form curves'],
  ['surf', 'free-form surfaces'],
];

/** The `vt` or `vn` lines, and the corners that name them. Element 0 stands for "none", so the file's indices apply. */
export class CornerChannel {
  readonly values = new TripleList(Float32Array);
  readonly corners = new CornerList();
  private readonly face: number[] = [];
  private highest = 0;
  private isInFace = false;

  constructor() {
    this.values.push(0, 0, 0);
  }

  get namesMissingValues(): boolean {
    return this.highest >= this.values.count;
  }

  setCorner(corner: number, written: number): void {
    const index = written < 0 ? this.values.count + written : written;
    this.face[corner] = index;
    if (written === 0) return;
    this.isInFace = true;
    if (index > this.highest) this.highest = index;
    else if (index < 1) this.highest = Infinity;
  }

  endFace(firstTriangle: number, count: number): void {
    if (this.isInFace) this.corners.addPolygon(firstTriangle, this.face, count);
    this.isInFace = false;
  }
}

/** The triangles from `first` up to the next run have this material; none if the name is empty. */
export interface MaterialRun {
  first: number;
  name: string;
}

export class ObjParser {
  readonly points = new TripleList(Float64Array);
  readonly colors = new TripleList(Float32Array);
  readonly uvs = new CornerChannel();
  readonly normals = new CornerChannel();
  readonly faces = new FaceList();
  readonly libraries = new Set<string>();
  readonly materialRuns: MaterialRun[] = [{ first: 0, name: '' }];
  readonly unread = new Set<string>();
  readonly polypaint = new Polypaint();
  /** The first vertex after each run of faces. */
  readonly partStarts = [0];
  private trianglesAtLastVertex = 0;
  private readonly corners: number[] = [];
  /** A face may name a vertex that comes later, so the highest index is checked at the end. */
  private highest = { index: -1, line: 0 };

  constructor(private readonly scanner: LineScanner) {}

  parseBlock(): void {
    const { scanner } = this;
    while (scanner.nextLine()) {
      if (!scanner.hasMore()) {
        if (scanner.startsWith('#MRGB')) this.polypaint.addComment(scanner.rest(), this.points.count);
      } else if (scanner.takeKeyword('v')) this.parseVertex();
      else if (scanner.takeKeyword('f')) this.parseFace();
      else if (scanner.takeKeyword('vt'))
        this.uvs.values.push(scanner.number(), scanner.hasMore() ? scanner.number() : 0, 0);
      else if (scanner.takeKeyword('vn'))
        this.normals.values.push(scanner.number(), scanner.number(), scanner.number());
      else if (scanner.takeKeyword('usemtl')) this.startMaterial(scanner.restBeforeComment());
      else if (scanner.takeKeyword('mtllib')) this.libraries.add(scanner.restBeforeComment());
      else {
        for (const [keyword, what] of UNREAD_STATEMENTS) if (scanner.takeKeyword(keyword)) this.unread.add(what);
      }
    }
    checkMeshSize(this.points.count, 'vertices');
  }

  finish(): void {
    const { index, line } = this.highest;
    if (index >= this.points.count) {
      throw new InputError(
        `line ${grouped(line)}: a face uses vertex ${grouped(index + 1)}, but the file has ${counted(this.points.count, 'vertex', 'vertices')}`,
      );
    }
    if (this.colors.count > 0) this.padColors(this.points.count);
  }

  private parseVertex(): void {
    const { scanner } = this;
    if (this.faces.triangleCount !== this.trianglesAtLastVertex) {
      this.trianglesAtLastVertex = this.faces.triangleCount;
      this.partStarts.push(this.points.count);
    }
    this.points.push(scanner.number(), scanner.number(), scanner.number());
    if (!scanner.hasMore()) return;
    const red = scanner.number();
    // A lone fourth value is a weight, which only free-form geometry uses.
    if (!scanner.hasMore()) return;
    this.padColors(this.points.count - 1);
    this.colors.push(red, scanner.number(), scanner.number());
  }

  private parseFace(): void {
    const { scanner, corners, uvs, normals, faces } = this;
    let count = 0;
    while (scanner.hasMore()) {
      const written = scanner.integer();
      uvs.setCorner(count, scanner.integerAfterSlash());
      normals.setCorner(count, scanner.integerAfterSlash());
      scanner.skipWord();
      const index = written < 0 ? this.points.count + written : written - 1;
      if (index < 0) throw scanner.error(`a face uses vertex ${written}, which does not exist`);
      if (index > this.highest.index) {
        this.highest.index = index;
        this.highest.line = scanner.line;
      }
      corners[count++] = index;
    }
    if (count < 3)
      throw scanner.error(`a face has only ${counted(count, 'vertex', 'vertices')}; the file may be cut short`);
    uvs.endFace(faces.triangleCount, count);
    normals.endFace(faces.triangleCount, count);
    faces.addPolygon(corners, count);
  }

  private startMaterial(name: string): void {
    const first = this.faces.triangleCount;
    if (this.materialRuns.at(-1)?.first === first) this.materialRuns.pop();
    if (this.materialRuns.at(-1)?.name !== name) this.materialRuns.push({ first, name });
  }

  private padColors(count: number): void {
    while (this.colors.count < count) this.colors.push(Number.NaN, Number.NaN, Number.NaN);
  }
}
