import { BufferAttribute, CanvasTexture, DoubleSide, Mesh, MeshBasicMaterial } from 'three';
import { getBlob } from '../../../compute/core/store.ts';
import { type FieldSlice, sliceField } from '../../../compute/display/field-slice.ts';
import type { FieldSamples } from '../../../compute/geometry/curves.ts';
import { gridToWorld } from '../../../compute/geometry/grid-frame.ts';
import { subtract, type Vec3, vec3 } from '../../../compute/geometry/vector.ts';
import { layerStore } from '../../bridge.ts';
import { geometryOf } from '../layer-object.ts';
import type { CurveStyle } from './curve-style.ts';

const PICTURE_SIDE = 1536;
/** Pixels of the picture from one arrow to the next. */
const ARROW_SPACING = 22;
const CORNERS = [0, 0, 1, 0, 0, 1, 1, 1];

/** A skeleton is built again for each move of its detail slider, and its field stays the same. */
const loaded = new WeakMap<FieldSamples, Int8Array>();

function paint({ width, height, colors, headings }: FieldSlice): OffscreenCanvas {
  const zoom = Math.max(1, Math.floor(PICTURE_SIDE / Math.max(width, height)));
  const [small, canvas] = [1, zoom].map((factor) => new OffscreenCanvas(factor * width, factor * height));
  small.getContext('2d')?.putImageData(new ImageData(colors as ImageDataArray, width, height), 0, 0);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(small, 0, 0, canvas.width, canvas.height);
  const stride = Math.max(1, Math.round(ARROW_SPACING / zoom));
  const reach = 0.4 * stride * zoom;
  for (let y = 0; y < height; y += stride) {
    for (let x = 0; x < width; x += stride) {
      const [across, up] = [0, 1].map((part) => reach * headings[2 * (x + width * y) + part]);
      const [middleX, middleY] = [(x + 0.5) * zoom, (y + 0.5) * zoom];
      if (across === 0 && up === 0) continue;
      context.moveTo(middleX + across, middleY + up);
      context.lineTo(middleX - across - 0.3 * up, middleY - up + 0.3 * across);
      context.lineTo(middleX - across + 0.3 * up, middleY - up - 0.3 * across);
    }
  }
  context.fillStyle = '#ffffffa0';
  context.fill();
  return canvas;
}

/** A slice of a skeleton's field: its size or divergence in colour, and its direction as darts. */
export class FieldPlane {
  readonly mesh = new Mesh(
    geometryOf(new Float32Array(12))
      .setAttribute('uv', new BufferAttribute(Float32Array.from(CORNERS), 2))
      .setIndex([0, 1, 2, 2, 1, 3]),
    new MeshBasicMaterial({ side: DoubleSide, transparent: true, depthWrite: false }),
  );
  isLoading = false;
  private style: CurveStyle | undefined;

  constructor(
    private readonly field: FieldSamples,
    private readonly origin: Vec3,
    private readonly onLoad: () => void,
  ) {
    Object.assign(this.mesh, { visible: false, frustumCulled: false });
  }

  show(style: CurveStyle): void {
    const { field, mesh } = this;
    const { fieldAxis: axis, fieldPlace, fieldQuantity } = style;
    const values = loaded.get(field);
    this.style = style;
    mesh.visible = axis >= 0 && values !== undefined;
    if (axis >= 0 && !values && !this.isLoading) void this.load();
    if (axis < 0 || !values) return;

    const layer = Math.round(fieldPlace * (field.dims[axis] - 1));
    const positions = mesh.geometry.getAttribute('position');
    for (let corner = 0; corner < 4; corner++) {
      const place = vec3((other) =>
        other === axis ? layer + 0.5 : field.dims[other] * CORNERS[2 * corner + ((other - axis + 2) % 3)],
      );
      positions.setXYZ(corner, ...subtract(gridToWorld(field, place), this.origin));
    }
    positions.needsUpdate = true;
    mesh.material.map?.dispose();
    const map = new CanvasTexture(paint(sliceField(values, field.dims, axis, layer, fieldQuantity)));
    Object.assign(mesh.material, { map: Object.assign(map, { flipY: false }), needsUpdate: true });
  }

  dispose(): void {
    this.style = undefined;
    for (const resource of [this.mesh.geometry, this.mesh.material, this.mesh.material.map]) resource?.dispose();
  }

  private async load(): Promise<void> {
    this.isLoading = true;
    // The read fails only if the layer has gone meanwhile, and then there is nothing to show.
    const values = await getBlob(layerStore, this.field.values, Int8Array).catch(() => undefined);
    this.isLoading = false;
    if (values) loaded.set(this.field, values);
    if (values && this.style) this.show(this.style);
    this.onLoad();
  }
}
