// The socket to Chela. A job gets updates, and then one result or error. Events belong to no job.
const socket = new WebSocket(new URL('socket', location.href).href.replace('http', 'ws'));
const jobs = new Map();
const listeners = new Map();
let lastId = 0;

/** A number with more digits than a double holds keeps them, where the browser can. */
export const parse = (text) => JSON.parse(text, (key, value, context) =>
  typeof value === 'number' && context && !Number.isSafeInteger(Math.trunc(value)) ? JSON.rawJSON(context.source) : value);

/** Sets the one listener for an event, so a view that is opened takes over from the last. */
export const on = (event, listener) => listeners.set(event, listener);

export function job(name, details = {}, { onUpdate, signal } = {}) {
  const id = ++lastId;
  socket.send(JSON.stringify({ id, job: name, ...details }));
  return new Promise((resolve, reject) => {
    jobs.set(id, { resolve, reject, onUpdate });
    signal?.addEventListener('abort', () => {
      socket.send(JSON.stringify({ id, job: 'cancel' }));
      reject(new Error('Cancelled.'));
    });
  }).finally(() => jobs.delete(id));
}

const complaint = ({ out, err }) => (err || out).replace(/^chela: /gm, '');

/** Runs a chela command, and gives its warnings. */
export async function command(args, options) {
  const result = await job('command', { args, was: options?.was }, options);
  if (result.exit !== 0) throw new Error(complaint(result));
  return result.err.replace(/^chela: /gm, '');
}

/** Saves an entry, unless it has changed since the page read it. */
export const replace = (name, was, entry) => command(['mcp', 'set', '--', name, JSON.stringify(entry)], { was: { [name]: was } });

/** Runs a command with --json. One that finds faults still gives its report. */
export async function report([group, name, ...rest]) {
  const result = await job('command', { args: [group, name, '--json', ...rest] });
  const json = result.out ? parse(result.out) : null;
  if (!json || json.error?.type === 'cli_error') throw new Error(complaint(result));
  return json;
}

socket.onmessage = ({ data }) => {
  const message = parse(data);
  const waiting = jobs.get(message.id);
  if (message.event) listeners.get(message.event)?.(message);
  else if (message.update) waiting?.onUpdate?.(message.update);
  else if (message.error) waiting?.reject(new Error(message.error));
  else waiting?.resolve(message.result);
};

socket.onclose = () => {
  jobs.forEach(({ reject }) => reject(new Error('Chela has stopped.')));
  listeners.get('closed')();
};
