# What the tests of the Unity package add to the toolchain.
name: helipad-dotnet
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Unity compiles against .NET Standard 2.1. From 10 on, the SDK leaves those reference assemblies to NuGet.
  - dotnet-sdk=9.0
  # Unity's runtime is a fork of it.
  - mono=6.12
