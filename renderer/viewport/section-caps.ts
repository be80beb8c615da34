import earcut, { flatten } from 'earcut';
import { BufferAttribute, BufferGeometry, DoubleSide, Matrix4, Mesh, MeshBasicMaterial, type Plane } from 'three';
import { cutTriangles } from '../../compute/algorithms/section/cut-triangles.ts';
import { joinSegments } from '../../compute/algorithms/section/join-segments.ts';
import { facesOfSection } from '../../compute/algorithms/section/outlines.ts';
import type { Surface } from '../../compute/geometry/distance/closest-point.ts';
import { axesFacing } from '../../compute/geometry/raster/view-axes.ts';
import { scale, vec3 } from '../../compute/geometry/vector.ts';

const CAP_COLOR = 0xc8643c;
/** A cap lies this fraction of the mesh's size inside its plane, which would otherwise cut it away. */
const INSET = 2e-4;

/** Fills the closed outlines in which the section planes cut a mesh. An open surface has none, and gets no cap. */
export class SectionCaps {
  readonly object = new Mesh(new BufferGeometry(), new MeshBasicMaterial({ color: CAP_COLOR, side: DoubleSide }));
  /** The corners of each plane's cap, so that moving one plane cuts only once. */
  private caps = new Map<string, number[]>();

  constructor(
    private readonly surface: Surface,
    private readonly size: number,
  ) {
    this.object.visible = false;
  }

  /** `planes` are in the view's coordinates. */
  show(planes: Plane[]): void {
    const { object } = this;
    object.updateWorldMatrix(true, false);
    const toLocal = new Matrix4().copy(object.matrixWorld).invert();
    const local = planes.map((plane) => plane.clone().applyMatrix4(toLocal));
    const keys = local.map(({ normal, constant }) => [...normal, constant].join());
    if (keys.join() === [...this.caps.keys()].join()) return;
    this.caps = new Map(keys.map((key, at) => [key, this.caps.get(key) ?? this.capOf(local[at])]));
    const corners = Float32Array.from([...this.caps.values()].flat());
    object.geometry.dispose();
    object.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(corners, 3));
    object.visible = corners.length > 0;
  }

  dispose(): void {
    this.object.geometry.dispose();
    this.object.material.dispose();
  }

  private capOf({ normal, constant }: Plane): number[] {
    const [across, up, towards] = axesFacing(normal.toArray(), [0, 0, 1]);
    const centre = scale(towards, INSET * this.size - constant);
    const outlines = joinSegments(cutTriangles(this.surface, { centre, across, up }), INSET * this.size);
    return facesOfSection(outlines).flatMap(({ rim, holes }) => {
      const { vertices, holes: starts } = flatten([rim, ...holes]);
      return earcut(vertices, starts).flatMap((corner) =>
        vec3((axis) => centre[axis] + vertices[2 * corner] * across[axis] + vertices[2 * corner + 1] * up[axis]),
      );
    });
  }
}
