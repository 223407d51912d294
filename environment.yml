# The whole toolchain, compiler included. `./dev` installs it; see docs/development/building.md.
name: helipad
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - clangxx=21.1.8
  # For its C++ standard library.
  - gxx=15.2
  - lld=21.1.8
  - cmake=4
  - ninja
  - ccache
  - nodejs=24
  # Libraries
  - libboost-devel=1.91
  - libprotobuf=7.35
  - jolt-physics=5.5.0
  - quickjs=2025.09.13
  - openssl=3
  - fmt=12.1
  - cli11=2.7
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - ftxui=6.1
  - pugixml=1.15
  - zlib
  - zstd
  - libiconv
  - jwt-cpp=0.7
  - prometheus-cpp=1.3
  # Tests and lint
  - rapidcheck=2023.4.13
  # From 22 on, clang-tidy skips library headers, which halves its time. It needs its own compiler's headers.
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - compiler-rt=21.1.8
  - buf
  - shellcheck
