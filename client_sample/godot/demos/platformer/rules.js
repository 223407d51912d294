// The coins are the level's only triggers.
helipad.onEnter((player, coin) => {
  if (player.type !== "player" || coin.shared.taken) return;
  coin.shared.taken = true; // or two players could take it in one tick
  helipad.destroy(coin);
  player.shared.coins = (player.shared.coins ?? 0) + 1;
});
