// Steps a ray through the sparse grid, so the cost follows the pixels and not the voxels.
// All positions are in voxels.
precision highp usampler3D;
precision highp usampler2DArray;

uniform usampler3D table;
uniform usampler2DArray bricks;
uniform vec3 shownMin;
uniform vec3 shownMax;
uniform vec4 sections[MAX_SECTIONS];
uniform int sectionCount;
uniform vec3 eye;
uniform vec3 forward;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform mat3 normalMatrix;
uniform float viewHeight;

in vec3 farPoint;
out vec4 fragment;

const uint EMPTY_BRICK = 0u;
const uint FULL_BRICK = 1u;
const int MAX_STEPS = 4096;
const int SLOPE_PAIRS = 10;
const float SLOPE_REACH = 2.6;
const float GOLDEN_ANGLE = 2.39996;
const vec3 LIGHT = vec3(-0.35, 0.6, 0.72);

uint wordAt(usampler2DArray list, uint index) {
  return texelFetch(list, ivec3(index & 1023u, (index >> 10) & 1023u, index >> 20), 0).r;
}

uint rowOf(ivec3 cell) {
  return uint((cell.y & 31) + 32 * (cell.z & 31));
}

uint storedRow(uint entry, ivec3 cell) {
  return (entry - 2u) * 1024u + rowOf(cell);
}

bool isSet(uint entry, ivec3 cell) {
  return entry == FULL_BRICK || ((wordAt(bricks, storedRow(entry, cell)) >> (cell.x & 31)) & 1u) != 0u;
}

#ifdef HAS_COLORS
uniform usampler3D brickStarts;
uniform usampler2DArray rowStarts;
uniform usampler2DArray colors;
uniform int sharing;

uint countBits(uint word) {
  uint pairs = word - ((word >> 1) & 0x55555555u);
  uint nibbles = (pairs & 0x33333333u) + ((pairs >> 2) & 0x33333333u);
  return (((nibbles + (nibbles >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24;
}

// Only set voxels have colours, so a voxel's is found by counting those before it in its row.
vec3 colorAt(uint entry, ivec3 cell) {
  uint bit = uint(cell.x & 31);
  uint index;
  if (entry == FULL_BRICK) {
    index = texelFetch(brickStarts, (cell >> 5).yxz, 0).r + ((32u * rowOf(cell) + bit) >> sharing);
  } else {
    uint row = storedRow(entry, cell);
    index = wordAt(rowStarts, row) + (countBits(wordAt(bricks, row) & ((1u << bit) - 1u)) >> sharing);
  }
  return vec3((uvec3(wordAt(colors, index)) >> uvec3(0, 8, 16)) & 255u) / 255.0;
}
#else
uniform vec3 baseColor;

vec3 colorAt(uint entry, ivec3 cell) {
  return baseColor;
}
#endif

vec3 leastAxis(vec3 v) {
  return v.x <= v.y && v.x <= v.z ? vec3(1, 0, 0) : v.y <= v.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

float filled(vec3 point) {
  if (any(lessThan(point, shownMin)) || any(greaterThanEqual(point, shownMax))) return 0.0;
  ivec3 cell = ivec3(point);
  uint entry = texelFetch(table, (cell >> 5).yxz, 0).r;
  return float(entry != EMPTY_BRICK && isSet(entry, cell));
}

// The way out of the solid near a point, from pairs of samples on opposite sides of it. Faces alone have only three
// shades, in which a groove or a curve is hard to see.
vec3 slopeAt(vec3 point) {
  vec3 slope = vec3(0.0);
  for (int i = 0; i < SLOPE_PAIRS; i++) {
    float z = (float(i) + 0.5) / float(SLOPE_PAIRS);
    float turn = GOLDEN_ANGLE * float(i);
    vec3 way = vec3(sqrt(1.0 - z * z) * vec2(cos(turn), sin(turn)), z);
    slope += way * (filled(point - SLOPE_REACH * way) - filled(point + SLOPE_REACH * way));
  }
  return slope / float(SLOPE_PAIRS);
}

void shade(vec3 point, vec3 normal, vec3 slope, vec3 color) {
  vec4 clip = projectionMatrix * modelViewMatrix * vec4(point, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  // The normal matrix holds the inverse of the voxel's size, whose square may be beyond float32.
  vec3 turned = normalMatrix * (normal + 3.5 * slope);
  turned /= max(abs(turned.x), max(abs(turned.y), abs(turned.z)));
  float light = 0.32 + 0.72 * max(0.0, dot(normalize(turned), LIGHT));

  // Once voxels are large on screen, their edges are drawn.
  float pixelsPerVoxel = 0.5 * viewHeight * projectionMatrix[1][1] * length(modelViewMatrix[0].xyz) / clip.w;
  vec3 toEdge = 0.5 - abs(fract(point) - 0.5) + step(0.999, abs(normal));
  float edge = 1.0 - smoothstep(0.0, 1.0, pixelsPerVoxel * min(toEdge.x, min(toEdge.y, toEdge.z)));
  fragment = vec4(color * light * (1.0 - 0.3 * edge * smoothstep(4.0, 10.0, pixelsPerVoxel)), 1.0);
}

void main() {
  vec3 direction = isOrthographic ? forward : normalize(farPoint - eye);
  direction += vec3(equal(direction, vec3(0.0))) * 1e-9;
  vec3 ahead = step(0.0, direction);

  // The stretch of the ray that is in the shown box, before the eye and behind no section, measured from `farPoint`.
  vec3 entries = (mix(shownMax, shownMin, ahead) - farPoint) / direction;
  vec3 exits = (mix(shownMin, shownMax, ahead) - farPoint) / direction;
  vec3 axis = leastAxis(-entries);
  vec3 normal = -axis * sign(direction);
  float first = max(entries.x, max(entries.y, entries.z));
  float last = min(exits.x, min(exits.y, exits.z));
  if (!isOrthographic) first = max(first, -distance(farPoint, eye));
  for (int i = 0; i < sectionCount; i++) {
    float rate = dot(sections[i].xyz, direction);
    float crossing = -dot(sections[i], vec4(farPoint, 1.0)) / (abs(rate) < 1e-9 ? 1e-9 : rate);
    if (rate <= -1e-9) last = min(last, crossing);
    else if (crossing > first) {
      first = crossing;
      normal = -sections[i].xyz;
    }
  }
  if (first >= last) discard;

  vec3 start = farPoint + direction * first;
  vec3 point = start;
  vec3 cell = clamp(floor(start), shownMin, shownMax - 1.0);
  uint entry;
  bool isHit = false;
  for (int i = 0; i < MAX_STEPS; i++) {
    entry = texelFetch(table, (ivec3(cell) >> 5).yxz, 0).r;
    isHit = entry != EMPTY_BRICK && isSet(entry, ivec3(cell));
    if (isHit) break;
    float side = entry == EMPTY_BRICK ? 32.0 : 1.0;
    vec3 low = floor(cell / side) * side;
    exits = (low + ahead * side - start) / direction;
    axis = leastAxis(exits);
    normal = -axis * sign(direction);
    float travelled = min(exits.x, min(exits.y, exits.z));
    point = start + direction * travelled;
    cell = mix(clamp(floor(point), low, low + side - 1.0), low + ahead * (side + 1.0) - 1.0, axis);
    if (travelled > last - first || any(lessThan(cell, shownMin)) || any(greaterThanEqual(cell, shownMax))) break;
  }
  if (!isHit) discard;
  // A hit at the very start is on a slice, a section or the grid's side, which are flat.
  shade(point, normal, point == start ? vec3(0.0) : slopeAt(point), colorAt(entry, ivec3(cell)));
}
