import {
  BoxGeometry,
  BufferAttribute,
  DataTexture,
  DoubleSide,
  EdgesGeometry,
  Group,
  LinearFilter,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Raycaster,
} from 'three';
import type { GreyWindow } from '../../../compute/display/slices/grey-window.ts';
import { ORIENTATIONS, slicePlaneOf } from '../../../compute/display/slices/slice-plane.ts';
import type { Attribute } from '../../../compute/geometry/attribute.ts';
import { type GridFrame, gridToWorld } from '../../../compute/geometry/grid-frame.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { subtract, type Vec3, vec3, vectorsIn } from '../../../compute/geometry/vector.ts';
import type { VoxelData } from '../../../compute/geometry/voxel-grid.ts';
import { selectedLayer, useDocument } from '../../document/document.ts';
import { geometryOf, type ObjectOrder } from '../layer-object.ts';
import { useViewStatus } from '../view-status.ts';
import type { VoxelObject } from '../voxel-object.ts';
import { LatestRequest, spreadOfValues, withPainter } from './slice-painter.ts';
import { crosshairIn, greyValuesOf, isScan, windowOf } from './sliced-layer.ts';

export const THREE_PLANES = 'planes';
const CORNERS = [0, 0, 1, 0, 0, 1, 1, 1];

/** From outside a scan is only a box, so unless its style asks otherwise it is drawn as the slices through the crosshair. */
export function isDrawnAsPlanes(layer: Layer): boolean {
  return isScan(layer) && (layer.style?.slice ?? THREE_PLANES) === THREE_PLANES;
}

interface PlaneRequest {
  grid: VoxelData;
  attribute: Attribute;
  slice: GridFrame;
  window: GreyWindow | undefined;
}

/** One slice as a textured rectangle. It stays where it was until the picture for its new place has arrived. */
class ScanPlane {
  readonly mesh = new Mesh(
    geometryOf(new Float32Array(12))
      .setAttribute('uv', new BufferAttribute(Float32Array.from(CORNERS), 2))
      .setIndex([0, 1, 2, 2, 1, 3]),
    new MeshBasicMaterial({ side: DoubleSide, alphaTest: 0.5, map: new DataTexture() }),
  );
  readonly requests: LatestRequest<PlaneRequest>;
  private asked = '';

  constructor(onLoad: () => void) {
    this.mesh.frustumCulled = false;
    this.requests = new LatestRequest(async (request) => {
      await this.load(request);
      onLoad();
    }, onLoad);
  }

  show(request: PlaneRequest): void {
    const key = JSON.stringify([request.slice, request.window]);
    if (key !== this.asked) this.requests.ask(request);
    this.asked = key;
  }

  dispose(): void {
    for (const resource of [this.mesh.geometry, this.mesh.material, this.mesh.material.map]) resource?.dispose();
  }

  private async load(request: PlaneRequest): Promise<void> {
    const { grid, attribute, slice } = request;
    const window = request.window ?? (await spreadOfValues(attribute)).window;
    const pixels = await withPainter((painter) => painter.texture({ ...request, window }));
    const { geometry, material } = this.mesh;
    const [width, height] = slice.dims;
    const positions = geometry.getAttribute('position') as BufferAttribute;
    for (let corner = 0; corner < 4; corner++) {
      const place = gridToWorld(slice, [width * CORNERS[2 * corner], height * CORNERS[2 * corner + 1], 0.5]);
      positions.setXYZ(corner, ...subtract(place, grid.origin));
    }
    positions.needsUpdate = true;
    geometry.computeBoundingSphere();
    material.map?.dispose();
    material.map = new DataTexture(new Uint8Array(pixels.buffer), width, height);
    Object.assign(material.map, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true });
  }
}

function outlineOf(grid: VoxelData): LineSegments<EdgesGeometry, LineBasicMaterial> {
  const edges = new EdgesGeometry(new BoxGeometry().translate(0.5, 0.5, 0.5));
  const { array } = edges.getAttribute('position');
  const placed = (corner: Vec3): Vec3 =>
    subtract(
      gridToWorld(
        grid,
        vec3((axis) => corner[axis] * grid.dims[axis]),
      ),
      grid.origin,
    );
  array.set(vectorsIn([...array]).flatMap(placed));
  return new LineSegments(edges, new LineBasicMaterial({ color: 0x7d8796 }));
}

/** A scan's box, and three slices in it while it is selected. At other times they would hide what was made from it. */
export function buildScanObject({ data: grid, layer: { id }, invalidate }: ObjectOrder<VoxelData>): VoxelObject {
  const planes = ORIENTATIONS.map(() => new ScanPlane(invalidate));
  const outline = outlineOf(grid);
  const slices = new Group().add(...planes.map(({ mesh }) => mesh));
  const object = new Group().add(outline, slices);
  object.position.set(...grid.origin);
  return {
    object,
    get isBusy() {
      return planes.some(({ requests }) => requests.isBusy);
    },
    update() {
      const state = useDocument.getState();
      const layer = selectedLayer(state);
      const attribute = isScan(layer) && layer.id === id && layer.data === grid && greyValuesOf(layer);
      slices.visible = Boolean(attribute);
      if (!attribute) return;
      const crosshair = crosshairIn(grid, useViewStatus.getState().crosshair);
      for (const [index, plane] of planes.entries())
        plane.show({
          grid,
          attribute,
          slice: slicePlaneOf(grid, ORIENTATIONS[index], crosshair).frame,
          window: windowOf(layer, state),
        });
    },
    hitBy: ({ origin, direction }, sections) =>
      new Raycaster(origin, direction)
        .intersectObject(slices)
        .find(({ point }) => sections.every((plane) => plane.distanceToPoint(point) >= 0))
        ?.point.toArray(),
    dispose() {
      for (const resource of [...planes, outline.geometry, outline.material]) resource.dispose();
    },
  };
}
