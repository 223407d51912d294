# Checks that includes point one way. Takes C++ files by their path from the root.

BEGIN {
    layer("core/base", "")
    layer("core/math", "")
    layer("core/movement", "core/base core/math")
    layer("core/controller", "core/movement")
    layer("protocol/helipad.pb.h", "")
    layer("protocol/helipad.wire.h", "")
    layer("core/wire", "core/base core/math protocol/helipad.wire.h")
    layer("core/client", "core/controller core/movement core/wire")
    layer("protocol", "core/wire protocol/helipad.pb.h")

    layer("client_sample/godot", "core/client")
    layer("client_sample/library", "core/client protocol")
    layer("client_sample/terminal", "client_sample/library")

    layer("server/base", "core/base")
    layer("server/sim/physics", "core/movement")
    layer("server/sim/rules", "server/sim/physics")
    layer("server/sim/world", "server/sim/rules")
    layer("server/sim/checkpoint", "server/sim/world")
    layer("server/script", "core/wire server/sim/world")

    layer("server/formats/import", "server/base server/sim/world")
    layer("server/formats/world_file", "core/controller core/wire server/formats/import")
    layer("server/formats/spawn_search", "server/formats/world_file")
    layer("server/formats/svg", "server/formats/world_file")
    layer("server/formats", "server/formats/spawn_search server/formats/svg")

    layer("server/room/game", "protocol server/script server/sim/checkpoint")
    layer("server/room/replication", "server/room/game")
    layer("server/room/session", "server/room/replication")
    layer("server/room/join", "server/room/session")
    layer("server/room", "server/room/join")

    layer("server/net", "server/room")
    layer("server/net/http", "server/net")
    layer("server/net/udp", "server/net")
    layer("server/hosting", "server/net/http server/net/udp")

    layer("server/storage/saved.pb.h", "")
    layer("server/storage/common", "server/formats server/room/session server/storage/saved.pb.h")
    layer("server/storage/saves", "server/storage/common")
    layer("server/storage/replays", "server/storage/saves")
    layer("server/storage", "server/storage/replays")

    layer("server/ops", "server/hosting server/storage")
    layer("server/cli", "server/ops")
}

# A layer may include itself, the layers `below`, and whatever those may include.
function layer(name, below,    names, i) {
    allowed[name] = " " name " "
    for (i = split(below, names, " "); i > 0; --i) allowed[name] = allowed[name] allowed[names[i]]
}

function layer_of(path) {
    while (!(path in allowed)) if (!sub(/\/[^\/]*$/, "", path)) return ""
    return path
}

function complain(text) {
    printf "%s:%d: error: %s\n", FILENAME, FNR, text
    failed = 1
}

FILENAME ~ /^tests\// { next }

FNR == 1 {
    here = layer_of(FILENAME)
    if (here == "") complain("this folder has no rule in tools/includes.awk")
}

here != "" && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
    split($0, parts, /["<>]/)
    header = parts[2]
    there = layer_of(header)
    if (header ~ /\.\.\// || (there == "" && $0 ~ /include[ \t]*"/)) complain("include " header " by its path from the root")
    else if (there != "" && !index(allowed[here], " " there " ")) complain(here " may not include " there)
    else if (header ~ /^Jolt\// && here != "server/sim/physics") complain("only server/sim/physics may include Jolt")
    else if (header ~ /^quickjs[\/.]/ && here != "server/script" && FILENAME !~ /^core\/controller\/quickjs\/|\/module_scan\.cpp$/)
        complain("only server/script, core/controller/quickjs and module_scan.cpp may include QuickJS")
    else if (header ~ /^boost\/(asio|beast)/ && here ~ /^(core|server\/(sim|script|formats|room))/)
        complain(here " has no sockets and no clock, so it may not include " header)
    else if (header ~ /^(fstream$|thread$|mutex$|openssl\/)/ && here ~ /^core/)
        complain("core has no files, threads or OpenSSL, so it may not include " header)
    else if (header ~ /^(google|absl)\// && here ~ /^core/)
        complain("core has no libprotobuf or Abseil, so it may not include " header)
}

END { exit failed }
