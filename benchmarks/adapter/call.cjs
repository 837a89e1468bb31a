// Times "chela call" beside "mcporter call" on a saved stdio server, until the answer is printed and
// until the exit. What each adds is its time less the server's own to that point, over a bare pipe.
const path = require('node:path');
const { chela, finish, firstAnswer, installation, medians, part, ratio, row, start, table, write } = require('./harness.cjs');
const { answer, mock, reference } = require('./servers.cjs');

async function timeCommand(command, options, expected) {
  const begun = performance.now();
  const started = start(command, options);
  let ms;
  started.child.stdout.once('data', () => (ms = performance.now() - begun));
  await finish(started, expected);
  return { ms, exit: performance.now() - begun };
}

part(async () => {
  table('`call` on a saved server, ms to the answer (and to the exit)', 'The server alone', 'Chela', 'mcporter', 'Ratio of the time added');
  for (const [name, server, tool, key, value, expected] of [
    ['Mock, 20 tools, 1,000 characters', mock(0, 1), 'read_invoice', 'query', 'crab', answer(1)],
    ['Mock, 200 tools, 10,000 characters', mock(0, 10), 'read_invoice', 'query', 'crab', answer(10)],
    ['server-filesystem', reference('filesystem', __dirname), 'get_file_info', 'path', __filename, 'isFile: true'],
    // It lingers for 350 ms after a session's start, and both programs wait for it.
    ['server-everything', reference('everything', 'stdio'), 'echo', 'message', 'crab', 'Echo: crab'],
  ]) {
    const options = installation({ saved: server });
    write(path.join(options.cwd, 'config/mcporter.json'), { mcpServers: { saved: server }, imports: [] });
    const [own, ours, theirs] = await medians([
      () => firstAnswer([server.command, ...server.args], options, [tool, { [key]: value }, expected]),
      () => timeCommand([chela, 'call', 'saved', tool, `${key}=${value}`], options, expected),
      () => timeCommand(['mcporter', 'call', `saved.${tool}`, `${key}=${value}`], options, expected),
    ], 9);
    const added = (point) => ratio(theirs[point] - own[point], ours[point] - own[point]);
    row(name, ...[own, ours, theirs].map(({ ms, exit }) => `${Math.round(ms)} (${Math.round(exit)})`), `${added('ms')} (${added('exit')})`);
  }
});
