uniform sampler2D photo;
uniform float opacity;
varying vec2 place;

void main() {
  vec4 color = texture2D(photo, place);
  gl_FragColor = vec4(color.rgb, color.a * opacity);
}
