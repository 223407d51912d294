#include "server/formats/gltf/decoder.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <dlfcn.h>
#include <fmt/format.h>

namespace helipad::formats::gltf {
namespace {

class Assimp {
public:
    Assimp() : library_(dlopen(HELIPAD_ASSIMP, RTLD_LAZY | RTLD_LOCAL), dlclose) {
        if (!library_) fail();
    }

    template <typename Function>
    Function* function(const char* name) const {
        void* address = dlsym(library_.get(), name);
        if (address == nullptr) fail();
        return reinterpret_cast<Function*>(address);
    }

private:
    [[noreturn]] static void fail() {
        throw std::runtime_error(
            fmt::format("glTF needs {}, which ships in lib/helipad: {}", HELIPAD_ASSIMP, dlerror()));
    }

    std::unique_ptr<void, int (*)(void*)> library_;
};

Mesh triangles_of(const aiMesh& decoded) {
    Mesh mesh;
    mesh.vertices.reserve(decoded.mNumVertices);
    for (const aiVector3D& vertex : std::span(decoded.mVertices, decoded.mNumVertices))
        mesh.vertices.push_back({vertex.x, vertex.y, vertex.z});
    mesh.triangles.reserve(decoded.mNumFaces);
    for (const aiFace& face : std::span(decoded.mFaces, decoded.mNumFaces))
        if (face.mNumIndices == 3 && std::ranges::max(std::span(face.mIndices, 3)) < decoded.mNumVertices)
            mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    return mesh;
}

}  // namespace

std::vector<Mesh> decode_primitives(std::string_view repacked, const Asset& asset) {
    static std::mutex mutex;  // assimp keeps its last error in a global
    const std::scoped_lock lock(mutex);
    const Assimp assimp;
    const auto read = assimp.function<decltype(aiImportFileFromMemory)>("aiImportFileFromMemory");
    const auto release = assimp.function<decltype(aiReleaseImport)>("aiReleaseImport");
    const std::unique_ptr<const aiScene, decltype(release)> scene(
        read(repacked.data(), static_cast<unsigned>(repacked.size()), 0, "glb"), release);
    if (!scene) asset.refuse_damaged(assimp.function<decltype(aiGetErrorString)>("aiGetErrorString")());

    std::vector<Mesh> meshes;
    for (const unsigned index : std::span(scene->mRootNode->mMeshes, scene->mRootNode->mNumMeshes))
        meshes.push_back(triangles_of(*scene->mMeshes[index]));
    return meshes;
}

}  // namespace helipad::formats::gltf
