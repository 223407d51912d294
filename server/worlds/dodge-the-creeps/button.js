// The world's script decides whether a round can start.
$.onInteract(() => helipad.world.send("start"));
