// Steps a ray through the sparse grid, so the cost follows the pixels and not the voxels.
// All positions are in voxels.
precision highp usampler3D;
precision highp usampler2DArray;

uniform usampler3D table;
uniform usampler2DArray bricks;
uniform int bricksPerPage;
uniform vec3 dims;
uniform vec3 eye;
uniform vec3 baseColor;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform float viewHeight;

in vec3 farPoint;
out vec4 fragment;

const uint EMPTY_BRICK = 0u;
const uint FULL_BRICK = 1u;
const int MAX_STEPS = 4096;
const vec3 LIGHT = vec3(-0.35, 0.6, 0.72);

bool isSet(uint entry, ivec3 cell) {
  if (entry == FULL_BRICK) return true;
  int brick = int(entry) - 2;
  ivec3 local = cell & 31;
  uint row = texelFetch(bricks, ivec3(local.y + 32 * local.z, brick % bricksPerPage, brick / bricksPerPage), 0).r;
  return ((row >> local.x) & 1u) != 0u;
}

vec3 leastAxis(vec3 v) {
  return v.x <= v.y && v.x <= v.z ? vec3(1, 0, 0) : v.y <= v.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

void shade(vec3 point, vec3 normal) {
  vec4 clip = projectionMatrix * modelViewMatrix * vec4(point, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  float light = 0.32 + 0.72 * max(0.0, dot(normalize(mat3(modelViewMatrix) * normal), LIGHT));

  // Once voxels are large on screen, their edges are drawn.
  float pixelsPerVoxel = 0.5 * viewHeight * projectionMatrix[1][1] * length(modelViewMatrix[0].xyz) / clip.w;
  vec3 toEdge = 0.5 - abs(fract(point) - 0.5) + abs(normal);
  float edge = 1.0 - smoothstep(0.0, 1.0, pixelsPerVoxel * min(toEdge.x, min(toEdge.y, toEdge.z)));
  fragment = vec4(baseColor * light * (1.0 - 0.3 * edge * smoothstep(4.0, 10.0, pixelsPerVoxel)), 1.0);
}

void main() {
  vec3 direction = normalize(farPoint - eye);
  direction += vec3(equal(direction, vec3(0.0))) * 1e-9;
  vec3 ahead = step(0.0, direction);
  vec3 entries = ((1.0 - ahead) * dims - eye) / direction;
  vec3 axis = leastAxis(-entries);
  vec3 start = eye + direction * max(0.0, dot(entries, axis));
  vec3 point = start;
  vec3 cell = clamp(floor(start), vec3(0.0), dims - 1.0);

  for (int i = 0; i < MAX_STEPS; i++) {
    uint entry = texelFetch(table, (ivec3(cell) >> 5).yxz, 0).r;
    if (entry != EMPTY_BRICK && isSet(entry, ivec3(cell))) {
      shade(point, -axis * sign(direction));
      return;
    }
    float side = entry == EMPTY_BRICK ? 32.0 : 1.0;
    vec3 low = floor(cell / side) * side;
    vec3 exits = (low + ahead * side - start) / direction;
    axis = leastAxis(exits);
    point = start + direction * min(exits.x, min(exits.y, exits.z));
    cell = mix(clamp(floor(point), low, low + side - 1.0), low + ahead * (side + 1.0) - 1.0, axis);
    if (any(lessThan(cell, vec3(0.0))) || any(greaterThanEqual(cell, dims))) break;
  }
  discard;
}
