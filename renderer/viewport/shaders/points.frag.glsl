#include <clipping_planes_pars_fragment>

varying vec3 pointColor;

void main() {
  #include <clipping_planes_fragment>
  gl_FragColor = vec4(pointColor, 1.0);
}
