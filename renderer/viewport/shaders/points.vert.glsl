#include <clipping_planes_pars_vertex>

uniform float viewHeight;
uniform float pointSize;
// Into the space where the crop box reaches from -1 to 1.
uniform mat4 viewToCrop;
// 1 if a crop would keep the inside, -1 if the outside, and 0 with no crop box.
uniform float cropSide;
// The colour of every point, where its opacity is 1.
uniform vec4 flatColor;
attribute float spacing;
varying vec3 pointColor;

#ifdef HAS_SCALE
uniform sampler2D scale;
// The value at the scale's low end, and the share of the scale that one unit takes.
uniform vec2 range;
uniform vec3 noDataColor;
uniform vec3 unseenColor;
attribute float value;

vec3 colorOfPoint() {
  if (abs(value) > 1e38) return value > 0.0 ? noDataColor : unseenColor;
  float share = clamp((value - range.x) * range.y, 0.0, 1.0);
  return texelFetch(scale, ivec2(255.0 * share + 0.5, 0), 0).rgb;
}
#else
attribute vec3 color;

vec3 colorOfPoint() {
  return color;
}
#endif

void main() {
  vec4 mvPosition = modelViewMatrix * vec4(position, 1.0);
  gl_Position = projectionMatrix * mvPosition;
  float pixelsPerUnit = 0.5 * viewHeight * projectionMatrix[1][1] * length(modelViewMatrix[0].xyz) / gl_Position.w;
  // Wider than the spacing, so that unevenly spread points still close into a surface.
  gl_PointSize = max(1.0, pointSize * clamp(2.0 * spacing * pixelsPerUnit, 1.5, 0.012 * viewHeight));
  pointColor = mix(colorOfPoint(), flatColor.rgb, flatColor.a);
  vec3 inCrop = abs((viewToCrop * mvPosition).xyz);
  if (cropSide * (max(inCrop.x, max(inCrop.y, inCrop.z)) - 1.0) > 0.0) pointColor = mix(pointColor, vec3(0.2), 0.75);
  #include <clipping_planes_vertex>
}
