// Darkens a pixel by how far it lies behind its neighbours, which gives shape to points that have no normals.
uniform sampler2D colors;
uniform sampler2D depths;
uniform float near;
uniform float far;
// The height of an orthographic view; zero for a perspective one.
uniform float span;
uniform int reach;

const float STRENGTH = 55.0;
// The most that one neighbour darkens, so that gaps and outlines stay grey and not black.
const float MOST_STEP = 0.016;

// A measure of depth in which a step of one size looks alike at any distance.
float levelOf(float depth) {
  if (span > 0.0) return depth * (far - near) / span;
  return log2(near * far / (far - depth * (far - near)));
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float depth = texelFetch(depths, pixel, 0).r;
  if (depth == 1.0) discard;
  float level = levelOf(depth);
  float behind = 0.0;
  for (int side = 0; side < 4; side++) {
    ivec2 offset = (side < 2 ? ivec2(reach, 0) : ivec2(0, reach)) * (2 * (side & 1) - 1);
    float other = texelFetch(depths, clamp(pixel + offset, ivec2(0), textureSize(depths, 0) - 1), 0).r;
    behind += clamp(level - levelOf(other), 0.0, MOST_STEP);
  }
  gl_FragColor = vec4(texelFetch(colors, pixel, 0).rgb * exp(-0.5 * STRENGTH * behind), 1.0);
  gl_FragDepth = depth;
}
