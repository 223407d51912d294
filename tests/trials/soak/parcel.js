const ends = helipad.time + 5;

$.onCollide(() => helipad.world.send("bump"));
$.onUpdate(() => {
  if (helipad.time > ends) $.destroy();
});
