import {
  BufferAttribute,
  BufferGeometry,
  Color,
  type Material,
  type Matrix4,
  type Object3D,
  type OrthographicCamera,
  type PerspectiveCamera,
  type Plane,
  Sphere,
} from 'three';
import type { Rgb } from '../../compute/display/colors.ts';
import type { MeshStyle } from '../../compute/display/mesh-copy.ts';
import type { Layer, LayerData, ParameterValues } from '../../compute/geometry/layer.ts';
import type { Vec3 } from '../../compute/geometry/vector.ts';

/** How a layer's style names the axes of its grid. */
export const AXIS_NAMES = ['x', 'y', 'z'];

export type MeshOptions = Required<Pick<MeshStyle, 'shading' | 'hasWireframe'>>;

export interface DrawOptions extends MeshOptions {
  maxPoints: number;
  maxTextureSide: number;
}

/** All that is needed to build a layer's object. */
export interface ObjectOrder<Data extends LayerData = LayerData> extends DrawOptions {
  layer: Layer;
  data: Data;
  /** Aborted when the object is no longer wanted. */
  signal: AbortSignal;
  /** Asks for another frame, for an object that goes on loading. */
  invalidate(): void;
}

/** The view that a frame is about to be drawn from. Sizes are in device pixels. */
export interface DrawView {
  camera: PerspectiveCamera | OrthographicCamera;
  width: number;
  height: number;
  /** From the layer's coordinates to the view's. */
  toWorld?: Matrix4;
}

/** A layer as three.js draws it. */
export interface LayerObject {
  object: Object3D;
  /** Of the attribute that colours it. */
  histogram?: number[];
  /** Whether it is still loading what the last frame asked for. */
  readonly isBusy?: boolean;
  /** Called before each frame that shows it. */
  update?(view: DrawView): void;
  /** Called with the layer's `style`, once it is built and on each change. */
  restyle?(style: ParameterValues): void;
  /** Called before each frame with the section planes, in the view's coordinates. */
  cap?(planes: Plane[]): void;
  dispose(): void;
}

export interface Resource {
  dispose(): void;
}

/** three.js multiplies its matrices in float64, so an object can sit at survey coordinates without losing precision. */
export function placed(
  object: Object3D & { geometry: BufferGeometry; material: Material | Material[] },
  origin: Vec3,
  resources: Resource[] = [],
): LayerObject {
  object.position.set(...origin);
  // Culling would make three.js scan every vertex for its bounds, on the interface's thread.
  object.traverse((part) => {
    part.frustumCulled = false;
  });
  return {
    object,
    dispose: () => {
      for (const resource of [object.geometry, object.material, resources].flat()) resource.dispose();
    },
  };
}

export function colorOf([red, green, blue]: Rgb): Color {
  return new Color(red / 255, green / 255, blue / 255);
}

export function geometryOf(positions: Float32Array, colors?: Uint8Array): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  if (colors) geometry.setAttribute('color', new BufferAttribute(colors, 3, true));
  geometry.boundingSphere = new Sphere();
  return geometry;
}
