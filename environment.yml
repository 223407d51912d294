# What builds and tests Helipad, compiler included. `./dev` installs it; see docs/development/building.md.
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
  # For the client core that the page runs.
  - emscripten=4.0.9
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
  # Tests
  - rapidcheck=2023.4.13
  - compiler-rt=21.1.8
