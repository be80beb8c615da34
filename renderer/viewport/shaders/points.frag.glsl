varying vec3 pointColor;

void main() {
  gl_FragColor = vec4(pointColor, 1.0);
}
