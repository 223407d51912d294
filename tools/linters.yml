# What `./dev lint` and `./dev format` add to the toolchain. It is apart, because Emscripten needs an older clang-tools.
name: helipad-linters
channels:
  - conda-forge
  - nodefaults
dependencies:
  # From 22 on, clang-tidy skips library headers, which halves its time. It needs its own compiler's headers.
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - buf
  - shellcheck
