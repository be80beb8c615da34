uniform mat3 toWorld;
varying vec2 place;

// The sheet is made of directions from the eye, so it is never near or far enough to be clipped.
void main() {
  place = uv;
  gl_Position = projectionMatrix * vec4(mat3(viewMatrix) * (toWorld * position), 1.0);
  gl_Position.z = 0.0;
}
