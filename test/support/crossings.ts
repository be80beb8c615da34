// A brute-force search for crossing triangles that shares no code with the tools.
import { Box3, Ray, type Triangle, Vector3 } from 'three';

function isPierced(face: Triangle, { a, b, c }: Triangle) {
  const corners = [face.a, face.b, face.c];
  return [
    [a, b],
    [b, c],
    [c, a],
  ].some(([from, to]) => {
    if (corners.some((corner) => corner.equals(from) || corner.equals(to))) return false;
    const ray = new Ray(from, to.clone().sub(from).normalize());
    if (Math.abs(ray.direction.dot(face.getNormal(new Vector3()))) < 1e-6) return false;
    const hit = ray.intersectTriangle(face.a, face.b, face.c, false, new Vector3());
    return hit !== null && hit.distanceTo(from) < from.distanceTo(to);
  });
}

/** The pairs in which an edge of one triangle passes through the other. */
export function crossingsOf(faces: Triangle[]) {
  const boxes = faces.map(({ a, b, c }) => new Box3().setFromPoints([a, b, c]));
  const pairs: number[][] = [];
  for (let one = 0; one < faces.length; one++)
    for (let other = one + 1; other < faces.length; other++)
      if (
        boxes[one].intersectsBox(boxes[other]) &&
        (isPierced(faces[one], faces[other]) || isPierced(faces[other], faces[one]))
      )
        pairs.push([one, other]);
  return pairs;
}
