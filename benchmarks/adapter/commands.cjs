// Times each command from start to exit, or to its first answer if it serves. Every turn goes through
// all of them in a new state folder. Then "chela mcp" takes turns with "openclaw mcp".
const fs = require('node:fs');
const path = require('node:path');
const { besideOpenClaw, chela, finish, firstAnswer, installation, medians, part, row, run, scratch, start, table, time, write } = require('./harness.cjs');
const provider = require('./provider.cjs');
const { SCALES, answer, mock, mocks, reference, source } = require('./servers.cjs');

async function everyCommand(scale, guarded) {
  const servers = mocks(scale);
  const options = installation(servers);
  const extra = mock(99, scale);
  const [count, last] = [5 * scale, `s${5 * scale - 1}`];
  const times = {};
  // The command is the part of a row's name that is in backquotes.
  const words = (name) => name.split('`')[1].split(' ');
  const command = async (name, args, ...outcome) => (times[name] = await time(() => run([chela, ...words(name), ...args], options, ...outcome)));
  const serves = async (name, args, ...call) => (times[name] = (await firstAnswer([chela, ...words(name), ...args], options, call)).ms);

  await command('`classpath`', [], '.jar');
  await command('`init`', ['weather'], 'weather');
  await command('`call`', ['s0', 'read_invoice', 'query=crab'], answer(scale));
  await command('`inspect`', ['s0'], 'restore_ticket');
  // More than 128 tools are an error.
  await command('`lint`', ['s0'], `${20 * scale} tools`, scale === 1 ? 0 : 1);
  await serves('`proxy`', ['s0'], 'read_invoice', { query: 'crab' }, answer(scale));
  const file = write(path.join(options.cwd, 'Sums.java'), source(scale));
  await serves('`run`, compiling', [file], 'add7', { number: 35 }, '42');
  await serves('`run`, unchanged', [file], 'add7', { number: 35 }, '42');

  await command('`mcp list`', [], last);
  await command('`mcp show`', [], last);
  await command('`mcp status`', [], `${last}: stdio`);
  await command('`mcp doctor`', [], `${last}: ok`);
  await command('`mcp doctor --probe`', [], `${last}: ok`);
  await command('`mcp probe`', [], `${last}: 20 tools`);
  await command('`mcp add`', ['extra', '--command', extra.command, '--arg', extra.args[0]], 'Saved');
  await command('`mcp configure`', ['extra', '--timeout', '20'], 'Updated');
  await command('`mcp tools`', ['extra', '--include', 'read_*'], 'Updated');
  await command('`mcp wrap`', ['extra'], 'through chela proxy');
  await command('`mcp unwrap`', ['extra'], 'directly');
  await command('`mcp set`', ['extra', JSON.stringify({ url: guarded, transport: 'streamable-http', auth: 'oauth' })], 'Saved');
  times['`mcp login`'] = await time(async () => {
    const login = start([chela, 'mcp', 'login', 'extra'], options);
    await (await fetch((await login.line(/^http\S+/))[0])).text();
    await finish(login, 'credentials saved');
  });
  await command('`mcp logout`', ['extra'], 'cleared');
  await command('`mcp unset`', ['extra'], 'Removed');
  await command('`mcp reload`', [], 'afresh');

  await command('`router setup --move-all`', [], `Moved "${last}"`);
  await command('`router reindex`, the first', [], new RegExp(`Indexed ${count} of ${count} .* BM25 and`));
  await command('`router reindex`, unchanged', [], `Indexed ${count} of ${count} `);
  await command('`router list`', [], last);
  await command('`router search`', ['read', 'an', 'invoice'], 'read_invoice');
  await serves('`router serve`, to a search', [], 'mcp_search', { query: 'read an invoice' }, 'read_invoice');
  await serves('`router serve`, to a call', [], 'mcp_call', { tool_name: 's0__read_invoice', arguments: { query: 'crab' } }, answer(scale));
  await command('`router add`', ['extra', extra.command, ...extra.args], 'Added');
  await command('`router disable`', ['extra'], 'Disabled');
  await command('`router enable`', ['extra'], 'Enabled');
  await command('`router remove`', ['extra'], 'Removed');
  await command('`router setup --undo`', [], `Moved "${last}" back`);

  const theirs = write(path.join(options.cwd, 'theirs.json'), { mcpServers: servers });
  times['`mcp import`'] = await time(() => run([chela, 'mcp', 'import', theirs], installation(), `Imported ${count} of ${count}`));
  return times;
}

part(async () => {
  const guarded = await provider();
  const [usual, large] = await medians(SCALES.map((scale) => () => everyCommand(scale, guarded)), 3, 0);
  table('Command', '5 servers of 20 tools, ms', '× 10');
  for (const name in usual) row(name, usual[name], large[name]);

  const options = installation({ everything: reference('everything', 'stdio'), filesystem: reference('filesystem', scratch), memory: reference('memory') });
  const peak = path.join(scratch, 'peak');
  const measure = (program, name) => async () => ({
    ms: await time(() => run(['time', '-f', '%M', '-o', peak, program, 'mcp', name, '--json'], options, '"memory"')),
    mb: fs.readFileSync(peak, 'utf8') / 1024,
  });
  await besideOpenClaw('With three reference servers',
    ['list', 'status', 'probe'].map((name) => [`\`mcp ${name}\``, [measure(chela, name), measure('openclaw', name)]]), 3);
});
