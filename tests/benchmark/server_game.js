// The yardstick: a game with a server. Prints the median milliseconds until five clients hold a move.
// Usage: node server_game.js FOLDER MOVES, with boardgame.io installed in FOLDER.
import { once } from "node:events";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import process from "node:process";
import { setTimeout as pause } from "node:timers/promises";

const [folder, moves] = process.argv.slice(2);
const installed = createRequire(resolve(folder, "package.json"));
const { Server } = installed("boardgame.io/server");
const { Client } = installed("boardgame.io/client");
const { SocketIO } = installed("boardgame.io/multiplayer");

const PLAYERS = 5;
const SAMPLES = 100;
const LINE = "The gate gives way and the rain comes in. ".repeat(2);

const game = {
  name: "lines",
  disableUndo: true,
  setup: () => ({ lines: [] }),
  moves: { add: ({ G }, line) => void G.lines.push(line) },
};

const listener = Server({ games: [game], origins: [] }).app.listen(0, "127.0.0.1");
await once(listener, "listening");
const server = `127.0.0.1:${listener.address().port}`;

/** Resolves once `met` holds for the client's state. */
function until(client, met) {
  let stop;
  return new Promise((done) => {
    stop = client.subscribe((state) => state && met(state) && done());
  }).then(() => stop());
}

const clients = [];
for (let seat = 0; seat < PLAYERS; seat++) {
  const multiplayer = SocketIO({ server, socketOpts: { transports: ["websocket"] } });
  const client = Client({ game, multiplayer, numPlayers: PLAYERS, playerID: `${seat}`, debug: false });
  client.start();
  await until(client, (state) => state.isConnected);
  clients.push(client);
}

const times = [];
for (let count = 1; count <= Number(moves); count++) {
  const held = clients.map((client) => until(client, ({ G }) => G.lines.length === count));
  const began = performance.now();
  clients[0].moves.add(LINE + count);
  await Promise.all(held);
  times.push(performance.now() - began);
  await pause(2);
}
const last = times.slice(-SAMPLES).sort((a, b) => a - b);
console.log(last[last.length >> 1]);
process.exit(0);
