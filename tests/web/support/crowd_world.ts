/** As many entities as in the crowd benchmark, but all in view at once. */
export function crowdWorld(): string {
  const spot = (index: number, height: number) =>
    `[${((index * 37) % 160) - 80}, ${height}, ${-8 - ((index * 53) % 97)}]`;
  const many = (count: number, kind: string, rest: (index: number) => string) =>
    Array.from(
      { length: count },
      (_, index) => `[[entity]]\nname = "${kind}-${index}"\nkind = "${kind}"\n${rest(index)}\n`,
    );
  const box = (size: string) => `shape = { type = "box", size = [${size}] }\n`;
  const follow = (index: number) => `follow = { path = "loop", speed = 2, progress = ${index} }`;
  return [
    'name = "crowd"\nmax_players = 128\ninterest_radius = 300\n',
    '[[path]]\nname = "loop"\npoints = [{ position = [-80, 9, -40] }, { position = [80, 9, -90] }]\n',
    ...many(1, "solid", () => `${box("500, 1, 500")}position = [0, -0.5, 0]`),
    ...many(64, "helicopter", (index) => `${box("2, 1.5, 5")}position = ${spot(index, 0.75)}`),
    ...many(128, "crate", (index) => `position = ${spot(index + 64, 0.5)}`),
    ...many(64, "platform", (index) => box("6, 0.3, 6") + follow(index * 2.5)),
    ...many(2000, "mob", (index) => `shape = { type = "sphere", radius = 0.4 }\n${follow(index / 12)}`),
  ].join("");
}
