// Reads a baked GLB as a viewer would, with other libraries than those that wrote it.
import { NodeIO } from '@gltf-transform/core';
import { KHRMaterialsUnlit } from '@gltf-transform/extensions';
import { decode } from 'fast-png';
import { BufferAttribute, BufferGeometry, Triangle, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { seededRandom } from '../../compute/core/random.ts';

export interface Shaded {
  /** In the file's coordinates. */
  point: Vector3;
  /** Without the normal map, and with it. */
  plain: Vector3;
  mapped: Vector3;
  /** Out of 255. */
  color: number[] | undefined;
  occlusion: number | undefined;
}

function readerOf(file: Uint8Array | null | undefined): (u: number, v: number) => number[] | undefined {
  if (!file) return () => undefined;
  const { width, height, channels, data } = decode(file);
  const within = (pixel: number, size: number): number => Math.min(size - 1, Math.max(0, pixel));
  return (u, v) => {
    const [x, y] = [u * width - 0.5, v * height - 0.5];
    const values = new Array<number>(channels).fill(0);
    for (const row of [Math.floor(y), Math.floor(y) + 1]) {
      for (const column of [Math.floor(x), Math.floor(x) + 1]) {
        const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
        const at = channels * (within(row, height) * width + within(column, width));
        for (let c = 0; c < channels; c++) values[c] += weight * data[at + c];
      }
    }
    return values;
  };
}

/** Points spread at random over a GLB's first primitive, shaded as the glTF specification says. */
export async function shadeGlb(path: string, count: number): Promise<Shaded[]> {
  const [node] = (await new NodeIO().registerExtensions([KHRMaterialsUnlit]).read(path)).getRoot().listNodes();
  const [primitive] = node.getMesh()?.listPrimitives() ?? [];
  const material = primitive.getMaterial();
  const [normalAt, colorAt, occlusionAt] = [
    material?.getNormalTexture(),
    material?.getBaseColorTexture(),
    material?.getOcclusionTexture(),
  ].map((texture) => readerOf(texture?.getImage()));
  const indices = primitive.getIndices()?.getArray() ?? [];
  const cornersOf = (name: string, triangle: number): number[][] =>
    [0, 1, 2].map((corner) => primitive.getAttribute(name)?.getElement(indices[3 * triangle + corner], []) ?? []);
  const areas = Array.from({ length: indices.length / 3 }, (_, triangle) =>
    new Triangle(...cornersOf('POSITION', triangle).map((corner) => new Vector3(...corner))).getArea(),
  );
  const step = areas.reduce((sum, area) => sum + area) / count;
  const random = seededRandom(3);
  const shaded: Shaded[] = [];
  for (let triangle = 0, covered = 0; triangle < areas.length; triangle++) {
    for (covered += areas[triangle]; (shaded.length + 0.5) * step < covered; ) {
      const [root, along] = [Math.sqrt(random()), random()];
      const blend = (name: string): number[] => {
        const [a, b, c] = cornersOf(name, triangle);
        return a.map((_, at) => (1 - root) * a[at] + root * ((1 - along) * b[at] + along * c[at]));
      };
      const [[u, v], [tx, ty, tz, sign]] = [blend('TEXCOORD_0'), blend('TANGENT')];
      const [plain, tangent] = [new Vector3(...blend('NORMAL')).normalize(), new Vector3(tx, ty, tz).normalize()];
      const [x, y, z] = (normalAt(u, v) ?? []).map((value) => value / 127.5 - 1);
      const mapped = plain
        .clone()
        .cross(tangent)
        .multiplyScalar(sign * y);
      shaded.push({
        point: new Vector3(...blend('POSITION')).add(new Vector3(...node.getTranslation())),
        plain,
        mapped: mapped.addScaledVector(tangent, x).addScaledVector(plain, z).normalize(),
        color: colorAt(u, v),
        occlusion: occlusionAt(u, v)?.[0],
      });
    }
  }
  return shaded;
}

export function degreesBetween(a: Vector3, b: Vector3): number {
  return (180 / Math.PI) * a.angleTo(b);
}

/** The mean angles from the smooth normal at a dense mesh's nearest point, without the normal map and with it. */
export function normalErrors(shaded: Shaded[], points: Float64Array, indices: Uint32Array): [number, number] {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(Float32Array.from(points), 3));
  geometry.setIndex(new BufferAttribute(indices.slice(), 1)).computeVertexNormals();
  const tree = new MeshBVH(geometry);
  const errors: [number, number] = [0, 0];
  for (const { point, plain, mapped } of shaded) {
    const { point: nearest = point, faceIndex = 0 } = tree.closestPointToPoint(point) ?? {};
    const at = (name: string): [Vector3, Vector3, Vector3] => {
      const corner = (index: number): Vector3 =>
        new Vector3().fromBufferAttribute(
          geometry.getAttribute(name),
          geometry.index?.getX(3 * faceIndex + index) ?? 0,
        );
      return [corner(0), corner(1), corner(2)];
    };
    const truth = Triangle.getInterpolation(nearest, ...at('position'), ...at('normal'), new Vector3()) ?? plain;
    errors[0] += degreesBetween(plain, truth) / shaded.length;
    errors[1] += degreesBetween(mapped, truth) / shaded.length;
  }
  return errors;
}
