// A server that the simulator dials. It turns the vehicle to north and takes it to 2 m. Node.js, no packages.
//
//   node examples/socket_server.js [PORT]
//   rov-sim run pool --headless --socket-connect 9870 --lock-step socket

const net = require("node:net");
const readline = require("node:readline");

const server = net.createServer(async (connection) => {
  const replies = readline.createInterface({ input: connection })[Symbol.asyncIterator]();
  async function ask(request) {
    connection.write(JSON.stringify(request) + "\n");
    const reply = JSON.parse((await replies.next()).value);
    if (reply.type === "error") throw new Error(reply.message);
    return reply;
  }

  const welcome = await ask({ type: "hello", version: 1, token: process.env.ROV_SIM_SOCKET_TOKEN });
  await ask({ type: "command", heading_deg: 0, depth_m: 2 });
  for (let report = 0; report < 3; report++) {
    const state = await ask({ type: "step", ticks: Math.round(4 / welcome.step_s) });
    const [[east], [north]] = state.dynamics.rotation;
    const heading = (Math.atan2(east, north) * 180) / Math.PI;
    console.log(`${state.time_s} s: heading ${heading.toFixed(0)}, ${-state.truth.position_m[2].toFixed(2)} m deep`);
  }
  connection.end();
  server.close();
});
server.listen(Number(process.argv[2] ?? 9870), "127.0.0.1", () => console.log(`Port ${server.address().port}`));
