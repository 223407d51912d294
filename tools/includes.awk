# Checks that includes point one way. Takes C++ files by their path from the root.

BEGIN {
    # What each folder may include besides itself.
    may["protocol"] = ""
    may["server/geometry"] = ""
    may["server/worlds"] = ""
    may["server/sim"] = "server/geometry"
    may["server/script"] = "protocol server/sim " may["server/sim"]
    may["server/formats"] = "protocol server/worlds server/sim " may["server/sim"]
    may["server/room"] = "server/script " may["server/script"]
    may["server/net"] = "server/room " may["server/room"]
    may["server/storage"] = "server/room server/formats " may["server/room"] " " may["server/formats"]
    may["server/ops"] = "server/net server/storage server/formats " may["server/net"] " " may["server/formats"]
    may["server/cli"] = "server/ops " may["server/ops"]
    may["client_sample/library"] = "protocol server/geometry"
    may["client_sample/terminal"] = "client_sample/library " may["client_sample/library"]
}

function folder_of(path,    folder) {
    for (folder in may) if (index(path, folder "/") == 1) return folder
    return ""
}

function complain(text) {
    printf "%s:%d: error: %s\n", FILENAME, FNR, text
    failed = 1
}

FILENAME ~ /^tests\// { next }

FNR == 1 {
    here = folder_of(FILENAME)
    if (here == "") complain("this folder has no rule in tools/includes.awk")
    else allowed = " " here " " may[here] " "
    # Prediction runs the server's own movement code; the rest of the client library does without it.
    if (FILENAME ~ /^client_sample\/library\/(predict|replica)/) allowed = allowed "server/sim "
}

here != "" && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
    split($0, parts, /["<>]/)
    header = parts[2]
    there = folder_of(header)
    if (header ~ /\.\.\// || (there == "" && $0 ~ /include[ \t]*"/)) complain("include " header " by its path from the root")
    else if (there != "" && !index(allowed, " " there " ")) complain(here " may not include " there)
    else if (header ~ /^Jolt\// && here != "server/sim") complain("only server/sim may include Jolt")
    else if (header ~ /^quickjs\// && here != "server/script") complain("only server/script may include QuickJS")
    else if (header ~ /^boost\/(asio|beast)/ && here ~ /^server\/(geometry|sim|script|formats|room)$/)
        complain(here " has no sockets and no clock, so it may not include " header)
}

END { exit failed }
