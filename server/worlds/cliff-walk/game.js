helipad.publicState.goal = "Reach the red flag, at the top of the cliff to the right";

helipad.onMobHit((player) => player.send("flag", "You reached the flag!"));
