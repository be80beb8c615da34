// Metal shows only what it reflects, so it is given a room that is bright above and dim below.
#ifdef STANDARD
  float upwards = reflect(-geometryViewDir, geometryNormal).y;
  float blur = 0.1 + material.roughness;
  radiance += mix(0.3, 0.9, smoothstep(-blur, blur, upwards));
  iblIrradiance += metalnessFactor * irradiance;
#endif
