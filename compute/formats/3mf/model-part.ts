import { InputError } from '../../core/errors.ts';
import { TripleList } from '../../core/triple-list.ts';
import { counted, quoted } from '../../core/wording.ts';
import { CornerList } from '../../geometry/corner-list.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import { type Material, plainMaterial, type WrapMode } from '../../geometry/material.ts';
import { coloredMaterial, Palette } from '../io/palette.ts';
import { stemOf } from '../io/paths.ts';
import type { Tag } from '../xml/xml-tags.ts';
import { colorIn, numberIn, type Transform, textIn, transformIn } from './values.ts';

const UNREAD_TAGS = new Map([
  ['beamlattice', 'beam lattices'],
  ['slicestack', 'slices'],
  ['booleanshape', 'Boolean shapes'],
  ['displacementmesh', 'displaced meshes'],
  ['levelset', 'level sets'],
  ['compositematerials', 'mixed materials'],
  ['multiproperties', 'layered materials'],
]);
const WRAPS: Record<string, WrapMode | undefined> = { clamp: 'clamp', none: 'clamp', mirror: 'mirror' };

/** A build item or a component. */
export interface BuildItem {
  part: string;
  id: number;
  transform: Transform;
  /** That of the nearest object round it that has one. */
  outerName?: string;
}

/** Its vertices and triangles are runs of the `ArchiveContents`' lists. */
export interface ModelObject {
  name: string;
  vertices: [first: number, end: number];
  triangles: [first: number, end: number];
  components: BuildItem[];
}

/** What all the model parts of one archive add to. */
export class ArchiveContents {
  readonly points = new TripleList(Float64Array);
  /** Counted from each object's first vertex. */
  readonly triangles = new TripleList(Uint32Array);
  readonly palette = new Palette();
  /** Each corner's entry in the palette. */
  readonly paints = new CornerList();
  readonly textures: { material: Material; path: string; wrap: [WrapMode, WrapMode]; isNearest: boolean }[] = [];
  readonly unread = new Set<string>();
}

/** A run of the palette. */
interface PropertyGroup {
  first: number;
  count: number;
}

/** Takes the tags of one model part. Ids hold only within their part, and are defined before they are used. */
export class ModelPart {
  unit = 'millimeter';
  readonly objects = new Map<number, ModelObject>();
  readonly items: BuildItem[] = [];
  private readonly groups = new Map<number, PropertyGroup>();
  private readonly textured = new Map<number, Material>();
  private group: PropertyGroup = { first: 0, count: 0 };
  private groupMaterial = plainMaterial();
  private object?: ModelObject;
  private defaults: { pid?: string; pindex?: string } = {};
  private readonly paint = [0, 0, 0];

  constructor(
    private readonly name: string,
    private readonly contents: ArchiveContents,
  ) {}

  take(tag: Tag): void {
    const { object } = this;
    if (object && tag.name === 'triangle') this.addTriangle(tag, object);
    else if (object && tag.name === 'vertex') this.addVertex(tag, object);
    else if (tag.name === 'model') this.unit = tag.attribute('unit') ?? this.unit;
    else if (tag.name === 'object') this.startObject(tag);
    else if (tag.name === 'component') object?.components.push(this.placingIn(tag));
    else if (tag.name === 'item') this.items.push(this.placingIn(tag));
    else this.takeProperty(tag);
  }

  private takeProperty(tag: Tag): void {
    const { palette, textures, unread } = this.contents;
    const what = UNREAD_TAGS.get(tag.name);
    if (what) {
      unread.add(what);
      // A slice has vertices too.
      if (tag.name === 'slicestack' || tag.name === 'displacementmesh') this.object = undefined;
    } else if (['basematerials', 'colorgroup', 'texture2dgroup'].includes(tag.name)) {
      this.group = { first: palette.size, count: 0 };
      this.groups.set(numberIn(tag, 'id'), this.group);
      this.groupMaterial = this.textured.get(Number(tag.attribute('texid'))) ?? plainMaterial();
    } else if (tag.name === 'texture2d') {
      const path = textIn(tag, 'path');
      const material = plainMaterial(stemOf(path));
      const wrapIn = (name: string): WrapMode => WRAPS[tag.attribute(name) ?? ''] ?? 'repeat';
      this.textured.set(numberIn(tag, 'id'), material);
      textures.push({
        material,
        path,
        wrap: [wrapIn('tilestyleu'), wrapIn('tilestylev')],
        isNearest: tag.attribute('filter') === 'nearest',
      });
    } else if (['base', 'color', 'tex2coord'].includes(tag.name)) {
      if (tag.name === 'color') palette.addColor(colorIn(tag, 'color'));
      else if (tag.name === 'tex2coord')
        palette.addMaterial(this.groupMaterial, numberIn(tag, 'u'), numberIn(tag, 'v'));
      else palette.addMaterial(coloredMaterial(tag.attribute('name') || 'material', colorIn(tag, 'displaycolor')));
      this.group.count++;
    }
  }

  private startObject(tag: Tag): void {
    const { points, triangles } = this.contents;
    this.object = {
      name: tag.attribute('name') ?? '',
      vertices: [points.count, points.count],
      triangles: [triangles.count, triangles.count],
      components: [],
    };
    this.objects.set(numberIn(tag, 'id'), this.object);
    this.defaults = { pid: tag.attribute('pid'), pindex: tag.attribute('pindex') };
  }

  private placingIn(tag: Tag): BuildItem {
    return { part: tag.attribute('path') || this.name, id: numberIn(tag, 'objectid'), transform: transformIn(tag) };
  }

  private addVertex(tag: Tag, object: ModelObject): void {
    const { points } = this.contents;
    points.push(numberIn(tag, 'x'), numberIn(tag, 'y'), numberIn(tag, 'z'));
    object.vertices[1] = points.count;
    checkMeshSize(points.count, 'vertices');
  }

  private addTriangle(tag: Tag, object: ModelObject): void {
    const { triangles, paints, unread } = this.contents;
    const count = object.vertices[1] - object.vertices[0];
    if (this.readPaint(tag)) paints.addPolygon(triangles.count, this.paint, 3);
    triangles.push(vertexIn(tag, 'v1', count), vertexIn(tag, 'v2', count), vertexIn(tag, 'v3', count));
    object.triangles[1] = triangles.count;
    checkMeshSize(triangles.count, 'triangles');
    if (tag.attribute('paint_color') ?? tag.attribute('mmu_segmentation')) unread.add('colours painted in a slicer');
  }

  /** False for a triangle that has no properties, or none that can be read. */
  private readPaint(tag: Tag): boolean {
    const pid = tag.attribute('pid') ?? this.defaults.pid;
    if (pid === undefined) return false;
    const group = this.groups.get(Number(pid));
    const first = tag.attribute('p1') ?? this.defaults.pindex ?? 0;
    for (let corner = 0; corner < 3; corner++) {
      const index = Number((corner > 0 && tag.attribute(corner === 1 ? 'p2' : 'p3')) || first);
      if (!group || index >>> 0 !== index || index >= group.count) {
        this.contents.unread.add('colours that have no plain definition');
        return false;
      }
      this.paint[corner] = group.first + index;
    }
    return true;
  }
}

function vertexIn(tag: Tag, name: string, count: number): number {
  const index = numberIn(tag, name);
  if (index >>> 0 === index && index < count) return index;
  throw new InputError(
    `a triangle uses vertex ${quoted(textIn(tag, name))}, but its object has ${counted(count, 'vertex', 'vertices')}`,
  );
}
