name: Installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        # Dawn needs macOS 15.
        os: [ubuntu-22.04, windows-latest, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: Install what set-up would need root for
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libvulkan1 libgtk-3-0 libnss3 libasound2 libgbm1 xvfb xauth
      - name: Provide micromamba, for the software adapter
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - name: Test, the packaged app too
        run: npm test
      # electron-builder takes an empty certificate for a path, so one is named only where its secret is set.
      - name: Name the certificate
        shell: bash
        env:
          CERTIFICATE: ${{ (runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE) || (runner.os == 'macOS' && secrets.MACOS_CERTIFICATE) || '' }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            echo "$CERTIFICATE" | base64 --decode > "$RUNNER_TEMP/certificate.p12"
            echo "CSC_LINK=$RUNNER_TEMP/certificate.p12" >> "$GITHUB_ENV"
          fi
      - name: Build the installers
        run: npm run dist
        env:
          CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - name: Install the deb
        if: runner.os == 'Linux'
        run: sudo apt-get install -y ./release/*.deb && test -x /usr/bin/meshwright-editor
      - name: Run the Windows installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item release/*.exe) /S
          Get-Item "$env:ProgramFiles/Meshwright/Meshwright.exe"
      - name: Mount the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach release/*.dmg -mountpoint "$RUNNER_TEMP/image"
          codesign --verify --deep "$RUNNER_TEMP/image/Meshwright.app"
      - uses: actions/upload-artifact@v4
        with:
          name: meshwright-${{ runner.os }}
          path: |
            release/*.deb
            release/*.AppImage
            release/*.exe
            release/*.dmg
