import type { Job } from '../../core/job.ts';
import { TripleList } from '../../core/triple-list.ts';
import { counted } from '../../core/wording.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { FaceList } from '../../geometry/face-list.ts';
import { checkMaterialCount, type Material, plainMaterial } from '../../geometry/material.ts';
import type { NamedPart } from '../../geometry/named-parts.ts';
import { type Vec3, vec3 } from '../../geometry/vector.ts';
import { VertexWelder } from '../../geometry/weld.ts';
import { someNames } from '../cameras/checks.ts';
import { srgbOfLinear } from '../images/srgb.ts';
import type { CadModel, CadPart } from './open-cascade.ts';

/** One mesh, with a material for each name and colour. A part's faces share vertices; parts that touch do not. */
export function joinParts(job: Job, model: CadModel, millimetresPerUnit: number): RawMesh {
  const points = new TripleList(Float64Array);
  const faces = new FaceList();
  const materials = new PartMaterials();
  const triangleMaterials = new Uint16Array(model.meshes.reduce((sum, { index }) => sum + index.array.length / 3, 0));
  const names = partNames(model);
  const empty = names.filter((_, part) => {
    const { brep_faces, index } = model.meshes[part];
    return brep_faces.length > 0 && index.array.length === 0;
  });
  if (empty.length > 0) job.warn(`left out ${counted(empty.length, 'part')} with no triangles: ${someNames(empty)}`);
  const parts: NamedPart[] = [];
  let failedFaces = 0;
  for (const [number, part] of model.meshes.entries()) {
    const vertices = addVertices(points, part, millimetresPerUnit);
    const [corners, firstTriangle] = [part.index.array, faces.triangleCount];
    for (const { first, last, color } of part.brep_faces) {
      if (last < first) {
        failedFaces++;
        continue;
      }
      const start = faces.triangleCount;
      for (let at = 3 * first; at <= 3 * last; at += 3) {
        const [a, b, c] = [vertices[corners[at]], vertices[corners[at + 1]], vertices[corners[at + 2]]];
        // A pole or a cone's tip is an edge of no length, whose triangles are no part of the surface.
        if (a !== b && b !== c && c !== a) faces.addTriangle(a, b, c);
      }
      triangleMaterials.fill(materials.indexOf(names[number], color ?? part.color), start, faces.triangleCount);
    }
    parts.push({ name: names[number], triangleCount: faces.triangleCount - firstTriangle });
  }
  if (failedFaces > 0) job.warn(`left out ${counted(failedFaces, 'face')} that could not be cut into triangles`);
  return {
    points: points.toArray(),
    indices: faces.triangulate(points.toArray()),
    parts,
    ...(materials.saySomething && {
      materials: materials.list,
      triangleMaterials: triangleMaterials.subarray(0, faces.triangleCount),
    }),
  };
}

/** Gives the index in `points` of each of the part's vertices. */
function addVertices(points: TripleList<Float64Array>, part: CadPart, millimetresPerUnit: number): Uint32Array {
  const { array } = part.attributes.position;
  const vertices = new Uint32Array(array.length / 3);
  const welder = new VertexWelder(vertices.length);
  const first = points.count;
  for (let vertex = 0, at = 0; vertex < vertices.length; vertex++, at += 3) {
    const [x, y, z] = [array[at], array[at + 1], array[at + 2]];
    vertices[vertex] = first + welder.indexOf(x, y, z);
    if (vertices[vertex] === points.count)
      points.push(x / millimetresPerUnit, y / millimetresPerUnit, z / millimetresPerUnit);
  }
  return vertices;
}

/** A part with no name of its own takes that of the nearest assembly that has one. */
function partNames({ root, meshes }: CadModel): string[] {
  const names = meshes.map(({ name }) => name.trim());
  const pending = [{ node: root, inherited: 'part' }];
  for (const { node, inherited } of pending) {
    const name = node.name.trim() || inherited;
    for (const mesh of node.meshes) names[mesh] ||= name;
    for (const child of node.children) pending.push({ node: child, inherited: name });
  }
  return names;
}

class PartMaterials {
  readonly list: Material[] = [];
  private readonly indices = new Map<string, number>();
  private hasColors = false;

  /** A lone part with no colour needs no material. */
  get saySomething(): boolean {
    return this.hasColors || this.list.length > 1;
  }

  indexOf(name: string, color: Vec3 | undefined): number {
    const key = `${color} ${name}`;
    const known = this.indices.get(key);
    if (known !== undefined) return known;
    const material = plainMaterial(name);
    if (color) material.color = [...vec3((c) => srgbOfLinear(color[c])), 1];
    this.hasColors ||= color !== undefined;
    this.indices.set(key, this.list.length);
    checkMaterialCount(this.list.push(material));
    return this.list.length - 1;
  }
}
