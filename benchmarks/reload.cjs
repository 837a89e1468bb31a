// Times "chela dev" from saving a source file until the page is told of the new server's tools.
// Usage: node benchmarks/reload.cjs [FILE.java]
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const original = process.argv[2] ?? path.join(__dirname, '../examples/src/main/java/dev/chela/examples/Notes.java');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'chela-reload-'));
const file = path.join(folder, path.basename(original));
fs.copyFileSync(original, file);

(async () => {
  const dev = spawn(path.join(__dirname, '../chela'), ['dev', file], { stdio: ['ignore', 'pipe', 'inherit'] });
  const socket = new WebSocket(`ws${/http(\S+)/.exec(await once(dev.stdout, 'data'))[1]}socket`);
  const ready = () => new Promise((resolve, reject) => {
    socket.onmessage = ({ data }) => {
      const { event, message } = JSON.parse(data);
      if (event === 'ready') resolve();
      if (event === 'failed') reject(new Error(message));
    };
  });
  try {
    await once(socket, 'open');
    socket.send('{"id": 1, "job": "inspect"}');
    await ready();
    const times = [];
    for (let turn = 0; turn < 11; turn++) {
      await new Promise((done) => setTimeout(done, 500));
      const start = performance.now();
      fs.appendFileSync(file, `// ${Math.random()}\n`);
      await ready();
      times.push(Math.round(performance.now() - start));
    }
    const sorted = times.toSorted((a, b) => a - b);
    console.log(`first ${times[0]} ms, median ${sorted[5]} ms, slowest ${sorted[10]} ms`);
  } finally {
    dev.kill();
    fs.rmSync(folder, { recursive: true });
  }
})();
