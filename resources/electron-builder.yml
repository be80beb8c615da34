appId: app.meshwright
directories:
  output: release
# Everything that the app runs is bundled into these. Dawn is for the command line only.
files:
  - dist/{electron,preload,compute-preload,renderer}/**
  - "!node_modules"
npmRebuild: false
linux:
  category: Graphics
