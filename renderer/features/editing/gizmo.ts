import { MathUtils, Object3D } from 'three';
import { TransformControls } from 'three/addons/controls/TransformControls.js';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

export type GizmoMode = 'translate' | 'rotate' | 'scale';

export interface GizmoPlacement {
  position: Vec3;
  /** About x, then y, then z. */
  degrees: Vec3;
  scale: number;
}

/** Handles in the view that move, turn and evenly scale. */
export class Gizmo {
  private readonly handle = new Object3D();
  private readonly controls = new TransformControls(viewer.orbit.camera);
  private readonly releases: (() => void)[];

  constructor(onChange: (placement: GizmoPlacement) => void) {
    const { handle, controls } = this;
    viewer.overlays.add(handle, controls.getHelper());
    controls.attach(handle);
    controls.size = 0.8;
    controls.addEventListener('change', () => viewer.invalidate());
    // The controls take the pointer in the view's own coordinates, whatever their types say.
    const pointerOf = (event: PointerEvent, button: number): PointerEvent =>
      ({ ...viewer.viewPointOf(event), button }) as unknown as PointerEvent;
    let startScale = 1;
    const drag = (event: PointerEvent): void => {
      controls.pointerMove(pointerOf(event, -1));
      const { x, y, z } = handle.rotation.reorder('ZYX');
      const scale = Math.abs(handle.scale.toArray().find((factor) => factor !== startScale) ?? startScale);
      onChange({ position: handle.position.toArray(), degrees: [x, y, z].map(MathUtils.radToDeg) as Vec3, scale });
    };
    const down = (event: PointerEvent): boolean => {
      controls.pointerHover(pointerOf(event, 0));
      controls.pointerDown(pointerOf(event, 0));
      startScale = handle.scale.x;
      return controls.dragging;
    };
    this.releases = [
      viewer.onDraw(({ camera }) => {
        controls.camera = camera;
      }),
      viewer.capturePointer({
        down,
        drag,
        hover: (event) => controls.pointerHover(pointerOf(event, -1)),
        up: (event) => controls.pointerUp(pointerOf(event, 0)),
      }),
    ];
  }

  place(mode: GizmoMode, { position, degrees, scale }: GizmoPlacement): void {
    this.controls.mode = mode;
    this.handle.position.set(...position);
    this.handle.rotation.set(...(degrees.map(MathUtils.degToRad) as Vec3), 'ZYX');
    this.handle.scale.setScalar(scale);
    viewer.invalidate();
  }

  dispose(): void {
    for (const release of this.releases) release();
    viewer.overlays.remove(this.handle, this.controls.getHelper());
    this.controls.getHelper().dispose();
    viewer.invalidate();
  }
}
