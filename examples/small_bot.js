// Plays a whole match, through any restart of the server: node small_bot.js [HOST:PORT]
import { Client } from "wreckon";

const steers = [-1, -0.6, -0.3, 0, 0.3, 0.6, 1];
const moves = [1, 0.5, 0, -0.5, -1].flatMap((throttle) =>
  steers.map((steer) => ({ steer, throttle })),
);
const client = await Client.connect(process.argv[2], { name: "small bot" });
await client.join((await client.create({ map: "arena", players: 1, pace_ms: 0 })).match);
for await (const turn of client.turns()) {
  // Of 35 moves, take the fastest that hits nothing, with a shot for each gun that has one.
  const previews = await turn.preview(moves);
  const best = previews.findIndex(({ contacts }) => contacts.length === 0);
  const shots = previews.at(best)?.shots.filter((shot) => shot.target) ?? [];
  const fire = new Map(shots.map((shot) => [shot.weapon, shot]));
  await turn.order({ move: moves.at(best), fire: [...fire.values()] });
}
console.log(JSON.stringify(client.state?.result));
client.close();
