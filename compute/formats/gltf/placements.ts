import {
  type Document,
  MathUtils,
  type mat4,
  type Node,
  type Primitive,
  type Skin,
  type vec3,
  type vec4,
} from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { InputError } from '../../core/errors.ts';
import { grouped } from '../../core/wording.ts';
import { damaged } from './check-sizes.ts';

const MAX_PLACEMENTS = 4_000_000;

/** One showing of a primitive. The matrix is column by column, in float64. */
export interface PrimitiveInstance {
  primitive: Primitive;
  /** One object for all the primitives of one showing of a mesh. */
  owner: { name: string };
  matrix: number[];
  /** Those of its morph targets. */
  weights: number[];
  /** For a skinned primitive, each joint's matrix from the mesh to the world. They take the place of `matrix`. */
  joints?: number[][];
}

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function multiply(a: number[], b: number[]): number[] {
  return IDENTITY.map((_, at) => {
    const [row, column] = [at % 4, at - (at % 4)];
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  });
}

/** All that the default scene shows. A file with no scene shows its nodes, and one with no nodes its meshes. */
export function placementsOf(document: Document): PrimitiveInstance[] {
  const root = document.getRoot();
  if (root.listNodes().length === 0) {
    return root.listMeshes().flatMap((mesh) => {
      const owner = { name: mesh.getName() };
      return mesh
        .listPrimitives()
        .map((primitive) => ({ primitive, owner, matrix: IDENTITY, weights: mesh.getWeights() }));
    });
  }
  const scene = root.getDefaultScene() ?? root.listScenes().at(0);
  const tops = scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode());
  const placements: PrimitiveInstance[] = [];
  const jointsOf = jointFinder();
  const pending = tops.map((node) => ({ node, parent: IDENTITY, outerName: '' })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, parent, outerName } = next;
    const name = node.getName() || node.getMesh()?.getName() || outerName;
    const world = multiply(parent, node.getMatrix());
    const primitives = node.getMesh()?.listPrimitives() ?? [];
    const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
    const skin = node.getSkin();
    for (const matrix of primitives.length > 0 ? instancesOf(node, world) : []) {
      const owner = { name };
      for (const primitive of primitives) {
        const isSkinned = skin && skin.listJoints().length > 0 && primitive.getAttribute('JOINTS_0');
        placements.push({ primitive, owner, matrix, weights, ...(isSkinned && { joints: jointsOf(skin) }) });
      }
      if (placements.length > MAX_PLACEMENTS)
        throw new InputError(`the scene has more than ${grouped(MAX_PLACEMENTS)} parts, which is the limit`);
    }
    for (const child of node.listChildren().reverse()) pending.push({ node: child, parent: world, outerName: name });
  }
  return placements;
}

function jointFinder(): (skin: Skin) => number[][] {
  const worlds = new Map<Node | null, number[]>([[null, IDENTITY]]);
  const worldOf = (node: Node): number[] => {
    const unplaced = new Set<Node>();
    for (let next: Node | null = node; next && !worlds.has(next); next = next.getParentNode()) {
      if (unplaced.has(next)) throw damaged('its nodes do not form a tree');
      unplaced.add(next);
    }
    for (const next of [...unplaced].reverse())
      worlds.set(next, multiply(worlds.get(next.getParentNode()) as number[], next.getMatrix()));
    return worlds.get(node) as number[];
  };
  const found = new Map<Skin, number[][]>();
  return (skin) => {
    if (found.has(skin)) return found.get(skin) as number[][];
    const [joints, inverses] = [skin.listJoints(), skin.getInverseBindMatrices()];
    if (inverses && (inverses.getElementSize() !== 16 || inverses.getCount() < joints.length))
      throw damaged('a skin does not have a matrix for each joint');
    const matrices = joints.map((joint, index) =>
      multiply(worldOf(joint), inverses?.getElement(index, [...IDENTITY]) ?? IDENTITY),
    );
    found.set(skin, matrices);
    return matrices;
  };
}

function* instancesOf(node: Node, world: number[]): Generator<number[]> {
  const batch = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  if (!batch) return yield world;
  const count = Math.min(...batch.listAttributes().map((accessor) => accessor.getCount()), MAX_PLACEMENTS + 1);
  for (let instance = 0; instance < count; instance++) {
    const part = <T extends number[]>(name: string, fallback: T): T =>
      batch.getAttribute(name)?.getElement(instance, fallback) ?? fallback;
    const own = MathUtils.compose(
      part<vec3>('TRANSLATION', [0, 0, 0]),
      part<vec4>('ROTATION', [0, 0, 0, 1]),
      part<vec3>('SCALE', [1, 1, 1]),
      [...IDENTITY] as mat4,
    );
    yield multiply(world, own);
  }
}
