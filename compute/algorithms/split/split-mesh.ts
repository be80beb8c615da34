import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { counted } from '../../core/wording.ts';
import { loadMesh, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { pieceStorer } from '../../geometry/mesh-pieces.ts';
import { listedParts } from '../../geometry/named-parts.ts';
import { sequence } from '../../geometry/records.ts';
import { membersOf } from '../../geometry/topology/disjoint-sets.ts';
import { enclosureOf } from '../repair/shells/enclosure.ts';
import { bodiesOf } from './bodies.ts';

interface Group {
  name: string;
  triangles: Uint32Array;
}

/** A mesh's parts, each with a name of its own and only its own materials. Linear in the triangles. */
export async function splitMesh(
  job: Job,
  data: MeshData,
  { by, most }: { by: 'part' | 'body' | 'material'; most: number },
): Promise<{ name: string; data: MeshData }[]> {
  await job.advance('Finding parts', 0);
  const mesh = await loadMesh(job.store, data);
  const listed = listedGroups(data);
  let groups = by === 'material' ? materialGroups(mesh) : by === 'part' && listed ? listed : bodyGroups(mesh, listed);
  if (groups.length > most) {
    const small = new Set(largestFirst(mesh, groups).slice(most - 1));
    job.warn(`the ${counted(small.size, 'smallest part')} stay together as "rest"; ${mention('most')} allows more`);
    const triangles = Uint32Array.from([...small].flatMap((group) => [...group.triangles])).sort();
    groups = [...groups.filter((group) => !small.has(group)), { name: 'rest', triangles }];
  }
  const storePiece = await pieceStorer(job.store, data, mesh);
  const parts: { name: string; data: MeshData }[] = [];
  for (const [index, name] of distinctNames(groups).entries()) {
    await job.advance('Splitting', index / groups.length);
    parts.push({ name, data: await storePiece(groups[index].triangles) });
  }
  return parts;
}

function listedGroups({ parts, triangleCount }: MeshData): Group[] | undefined {
  let end = 0;
  return listedParts(parts, triangleCount).parts?.map(({ name, triangleCount: count }) => {
    end += count;
    return { name, triangles: sequence(count, end - count) };
  });
}

function materialGroups({ indices, materials, triangleMaterials }: Mesh): Group[] {
  if (!triangleMaterials) return [{ name: materials?.[0].name ?? '', triangles: sequence(indices.length / 3) }];
  const firsts: number[] = [];
  return membersOf(Uint32Array.from(triangleMaterials, (material, triangle) => (firsts[material] ??= triangle))).map(
    (triangles) => ({ name: materials?.[triangleMaterials[triangles[0]]].name ?? '', triangles }),
  );
}

/** A body is named after the listed part that it lies in, or else after its material, if it has just one of several. */
function bodyGroups(mesh: Mesh, listed: Group[] | undefined): Group[] {
  const named = listed ?? (mesh.triangleMaterials ? materialGroups(mesh) : []);
  const groupOf = new Uint32Array(mesh.indices.length / 3);
  for (const [index, { triangles }] of named.entries()) for (const triangle of triangles) groupOf[triangle] = index;
  const bodies = bodiesOf(mesh).map((triangles) => {
    const first = groupOf[triangles[0]];
    return { name: (triangles.every((at) => groupOf[at] === first) && named[first]?.name) || '', triangles };
  });
  return largestFirst(mesh, bodies);
}

function largestFirst(mesh: Mesh, groups: Group[]): Group[] {
  return groups
    .map((group) => ({ group, area: enclosureOf(mesh, group.triangles).area }))
    .sort((a, b) => b.area - a.area)
    .map(({ group }) => group);
}

/** Parts with no name, and those that share one, are numbered. */
function distinctNames(groups: Group[]): string[] {
  const names = groups.map(({ name }) => name.trim());
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const [taken, numbers] = [new Set(names), new Map<string, number>()];
  return names.map((name) => {
    if (name && counts.get(name) === 1) return name;
    let numbered = name;
    while (taken.has(numbered))
      numbered = `${name || 'part'} ${numbers.set(name, (numbers.get(name) ?? 0) + 1).get(name)}`;
    taken.add(numbered);
    return numbered;
  });
}
