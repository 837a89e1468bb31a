// The WebSocket to Chela. The page starts jobs; each gets any number of updates, and then one
// result or error. Chela also sends events, which belong to no job.
/** @import { Elicitation, Message, Prompt, Resource, Template, Tool } from './mcp.js' */

/**
 * The server that is being inspected.
 * @typedef {object} Server
 * @property {{ name?: string, version?: string }} info
 * @property {string} revision
 * @property {string | null} instructions
 * @property {boolean} watches whether it is started again when its source file changes
 * @property {Tool[]} tools
 * @property {Resource[]} resources
 * @property {Template[]} templates
 * @property {Prompt[]} prompts
 */

/**
 * Each event's name, and what it carries.
 * @typedef {object} Events
 * @property {{ target: string | null }} hello the server to inspect, if the command named one
 * @property {{}} starting
 * @property {Server} ready
 * @property {{ message: string }} failed
 * @property {{ line: string }} log
 * @property {{ sent: boolean, message: Message, method?: string, millis?: number }} traffic
 * @property {{ question: string, params: Elicitation }} question
 * @property {{ question: string }} withdrawn
 * @property {void} closed
 */

/**
 * @typedef {object} Incoming
 * @property {number} id the job's, unless this is an event
 * @property {keyof Events} [event]
 * @property {unknown} [update]
 * @property {unknown} [result]
 * @property {string} [error]
 */

/** @typedef {(value?: unknown) => void} Callback */

const socket = new WebSocket(new URL('socket', location.href).href.replace('http', 'ws'));
/** @type {Map<number, { resolve: Callback, reject: Callback, onUpdate?: Callback }>} */
const jobs = new Map();
/** @type {Map<keyof Events, Callback>} */
const listeners = new Map();
let lastId = 0;

/**
 * Parses JSON. In browsers that have JSON.rawJSON, a number too big for a double keeps its digits.
 * @param {string} text
 * @returns {unknown}
 */
export function parse(text) {
  /** @type {(key: string, value: unknown, context?: { source: string }) => unknown} */
  const keepDigits = (key, value, context) =>
    typeof value === 'number' && context && !Number.isSafeInteger(Math.trunc(value))
      ? JSON.rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * Sets an event's only listener. A new view thus replaces the listeners of the view before it.
 * @template {keyof Events} Name
 * @param {Name} event
 * @param {(details: Events[Name]) => void} listener
 */
export function on(event, listener) {
  listeners.set(event, /** @type {Callback} */ (listener));
}

/**
 * Starts a job, and resolves to its result.
 * @template Update
 * @param {string} name
 * @param {object} details
 * @param {{ onUpdate?: (update: Update) => void, signal?: AbortSignal }} options
 * @returns {Promise<unknown>}
 */
export function job(name, details = {}, { onUpdate, signal } = {}) {
  const id = ++lastId;
  socket.send(JSON.stringify({ id, job: name, ...details }));
  return new Promise((resolve, reject) => {
    jobs.set(id, { resolve, reject, onUpdate: /** @type {Callback | undefined} */ (onUpdate) });
    signal?.addEventListener('abort', () => {
      socket.send(JSON.stringify({ id, job: 'cancel' }));
      reject(new Error('Cancelled.'));
    });
  }).finally(() => jobs.delete(id));
}

socket.onmessage = ({ data }) => {
  const message = /** @type {Incoming} */ (parse(data));
  const waiting = jobs.get(message.id);
  if (message.event) listeners.get(message.event)?.(message);
  else if (message.update) waiting?.onUpdate?.(message.update);
  else if (message.error) waiting?.reject(new Error(message.error));
  else waiting?.resolve(message.result);
};

socket.onclose = () => {
  jobs.forEach(({ reject }) => reject(new Error('Chela has stopped.')));
  listeners.get('closed')?.();
};
