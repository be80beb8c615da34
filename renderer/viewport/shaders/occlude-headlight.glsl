// The headlight stands in for light from all round, so ambient occlusion dims it too. Colours here are as displayed,
// in which a fraction of the light is about its square root.
#ifdef USE_AOMAP
  reflectedLight.directDiffuse *= sqrt(ambientOcclusion);
#endif
