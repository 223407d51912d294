# The Unity package of `./dev sdk`. Expects what tools/sdk.sh sets and defines.

package_unity() {
    # Unity's package manager wants this name for the archive's one folder.
    unity=$staging/package
    cp -R "$root/client_sample/unity" "$unity"
    for name in $platforms; do
        copy_library "$name" lib "$staging/lib/$name"
        add_unity_plugin "$name"
    done

    # Unity does not import a folder whose name ends with a tilde.
    copy_licenses "$unity/LICENSE.md" "$unity/Licenses~"

    # Unity cannot write into an installed package, and ignores each file there that has no .meta file.
    assets=$(find "$unity" -mindepth 1 -name 'Licenses~' -prune -o ! -name '*~' ! -name '*.meta' -printf '%P\n')
    printf '%s\n' "$assets" | while read -r asset; do
        [ -f "$unity/$asset.meta" ] || unity_meta "$asset" >"$unity/$asset.meta"
    done
    tar --create --gzip --sort=name --owner=0 --group=0 --file "$sdk/helipad-unity.tgz" --directory "$staging" package
}

# unity_meta PATH: scenes refer to a script by this GUID, so a component's file must keep its path.
unity_meta() {
    echo 'fileFormatVersion: 2'
    echo "guid: $(printf 'com.helipad.client/%s' "$1" | sha256sum | cut -c 1-32)"
    [ ! -d "$unity/$1" ] || echo 'folderAsset: yes'
}

# add_unity_plugin PLATFORM: only that platform's editor and player load the library.
add_unity_plugin() {
    case $1 in
    linux) library=libhelipad.so editor=Linux player=Linux64 processor=x86_64 ;;
    windows) library=helipad.dll editor=Windows player=Win64 processor=x86_64 ;;
    macos) library=libhelipad.dylib editor=OSX player=OSXUniversal processor=AnyCPU ;;
    esac
    plugin=Plugins/$1/$library
    install -D "$staging/lib/$1/$library" "$unity/$plugin"
    cat >"$unity/$plugin.meta" <<END
$(unity_meta "$plugin")
PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: $processor
        DefaultValueInitialized: true
        OS: $editor
  - first:
      Standalone: $player
    second:
      enabled: 1
      settings:
        CPU: $processor
END
}
