// Copies a square of depths into colours, which unlike depths can be read back.
uniform sampler2D depths;
uniform ivec2 corner;

void main() {
  ivec2 pixel = clamp(corner + ivec2(gl_FragCoord.xy), ivec2(0), textureSize(depths, 0) - 1);
  uint bits = floatBitsToUint(texelFetch(depths, pixel, 0).r);
  gl_FragColor = vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}
