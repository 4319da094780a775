# A tag such as v0.3.0 makes a release with the program for each system and the workbench, and publishes the workbench.
name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  program:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, system: linux-x86_64, file: munus }
          - { runner: macos-latest, system: macos-arm64, file: munus }
          - { runner: windows-latest, system: windows-x86_64, file: munus.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && cargo build --release --locked
      - run: target/release/${{ matrix.file }} run scenarios/rome/duel.toml
      - run: tar -czf munus-${{ matrix.system }}.tar.gz LICENSE README.md docs scenarios -C target/release ${{ matrix.file }}
      - uses: actions/upload-artifact@v4
        with: { name: "munus-${{ matrix.system }}", path: "munus-*.tar.gz" }

  workbench:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && web/build && cp web/dist/index.html munus-workbench.html
      - uses: actions/upload-artifact@v4
        with: { name: munus-workbench, path: munus-workbench.html }
      - uses: actions/upload-pages-artifact@v3
        with: { path: web/dist }

  publish:
    needs: [program, workbench]
    runs-on: ubuntu-latest
    permissions: { contents: write, pages: write, id-token: write }
    environment: github-pages
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: "munus-*", merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" munus-* --repo "$GITHUB_REPOSITORY" --notes "CHANGELOG.md says what has changed."
        env: { GH_TOKEN: "${{ github.token }}" }
      - uses: actions/deploy-pages@v4
