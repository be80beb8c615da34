uniform float spacing;
uniform float viewHeight;
varying vec3 pointColor;

void main() {
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  float pixelsPerUnit = 0.5 * viewHeight * projectionMatrix[1][1] / gl_Position.w;
  // Wider than the spacing, so that unevenly spread points still close into a surface.
  gl_PointSize = clamp(2.2 * spacing * pixelsPerUnit, 1.5, 0.008 * viewHeight);
  pointColor = color;
}
