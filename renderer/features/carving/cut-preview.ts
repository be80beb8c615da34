import { CylinderGeometry, Group, Mesh, MeshLambertMaterial, SphereGeometry, Vector3 } from 'three';
import type { Vec3 } from '../../../compute/geometry/vector.ts';
import { viewer } from '../../viewport/editor-viewer.ts';

const BALL = new SphereGeometry(1, 24, 16);
const TUBE = new CylinderGeometry(1, 1, 1, 24, 1, true);
const MATERIAL = new MeshLambertMaterial({ color: 0x4db2ff, transparent: true, opacity: 0.65 });

/** See-through balls over the layers, which show where material will go. */
export class CutPreview {
  private readonly group = new Group();

  addBall(centre: Vec3, radius: number): void {
    const ball = new Mesh(BALL, MATERIAL);
    ball.position.set(...centre);
    ball.scale.setScalar(radius);
    this.add(ball);
  }

  addTube(from: Vec3, to: Vec3, radius: number): void {
    const tube = new Mesh(TUBE, MATERIAL);
    const along = new Vector3(...to).sub(new Vector3(...from));
    tube.position.set(...from).addScaledVector(along, 0.5);
    tube.scale.set(radius, along.length(), radius);
    tube.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), along.normalize());
    this.add(tube);
  }

  clear(): void {
    if (!this.group.parent) return;
    this.group.clear().removeFromParent();
    viewer.invalidate();
  }

  private add(mesh: Mesh): void {
    if (!this.group.parent) viewer.overlays.add(this.group);
    this.group.add(mesh);
    viewer.invalidate();
  }
}
