# What `./dev sdk` adds to the toolchain.
name: helipad-sdk
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Its C++ compiler builds for Linux, Windows and macOS, and brings the C and C++ libraries of each.
  - zig=0.15.2
