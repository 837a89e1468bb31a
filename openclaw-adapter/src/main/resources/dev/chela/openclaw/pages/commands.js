// What the Settings page asks of Chela: mostly chela commands, as a user would type them.
import { job, parse } from './link.js';

/** @typedef {{ include?: string[], exclude?: string[] }} ToolFilter */

/**
 * A server's entry in the config, with its secrets masked. It may have other keys too.
 * @typedef {object} Entry
 * @property {string} [command]
 * @property {string[]} [args]
 * @property {Record<string, string>} [env]
 * @property {string} [cwd]
 * @property {string} [url]
 * @property {Record<string, string>} [headers]
 * @property {string} [auth]
 * @property {string} [transport]
 * @property {string} [type]
 * @property {ToolFilter} [toolFilter]
 * @property {{ wrapped?: object }} [chela]
 */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {boolean} enabled
 * @property {boolean} ok
 * @property {string} [transport]
 * @property {string} [launch] its command line or URL
 * @property {string} [proxied] the command line or URL behind "chela proxy"
 * @property {'oauth'} [auth]
 * @property {{ hasTokens: boolean }} [authStatus]
 */

/** @typedef {{ level: 'error' | 'warning' | 'info', message: string }} Issue */
/** @typedef {{ tool_name: string, server: string, description: string, score: number }} Hit */
/** @typedef {{ serverName: string, message: string }} Diagnostic */

/**
 * What each command prints with --json.
 * @typedef {{
 *   'mcp list': Record<string, Entry>,
 *   'mcp status': { path: string, servers: Status[] },
 *   'mcp doctor': { servers: { name: string, issues: Issue[] }[] },
 *   'mcp probe': { servers: Record<string, { tools: number }>, diagnostics: Diagnostic[] },
 *   'router list': { servers: unknown[], tools: number },
 *   'router search': { tools: Hit[], notes?: string[] },
 * }} Reports
 */

/**
 * @typedef {object} ProbedTool
 * @property {string} name
 * @property {string} qualified the name that agents see
 * @property {string} description
 * @property {boolean} admitted whether the entry's filter lets it through
 * @property {boolean} allowed whether OpenClaw's tool policy does
 */

/**
 * @typedef {object} Options
 * @property {Record<string, Entry>} [was] entries that must still be as given, or nothing is run
 * @property {(update: { line: string }) => void} [onUpdate]
 * @property {AbortSignal} [signal]
 */

/** @typedef {{ exit: number, out: string, err: string }} Output */

/**
 * @param {string[]} args
 * @param {Options} [options]
 */
const run = (args, options) =>
  /** @type {Promise<Output>} */ (job('command', { args, was: options?.was }, options));

/** @param {string} text */
const withoutPrefix = (text) => text.replace(/^chela: /gm, '');

/** @param {Output} output */
const failure = ({ out, err }) => new Error(withoutPrefix(err || out));

/**
 * Runs a chela command, and gives its warnings.
 * @param {string[]} args
 * @param {Options} [options]
 */
export async function command(args, options) {
  const output = await run(args, options);
  if (output.exit !== 0) throw failure(output);
  return withoutPrefix(output.err);
}

/**
 * Saves an entry, unless it has changed since the page read it.
 * @param {string} name
 * @param {Entry} was
 * @param {Entry} entry
 */
export const replace = (name, was, entry) =>
  command(['mcp', 'set', '--', name, JSON.stringify(entry)], { was: { [name]: was } });

/**
 * Runs a command with --json, and gives its report. The exit code is ignored, because doctor and
 * probe exit with an error when they find a fault, and their report is still wanted.
 * @template {keyof Reports} Name
 * @param {Name} name
 * @param {string[]} args
 */
export async function report(name, ...args) {
  const output = await run([...name.split(' '), '--json', ...args]);
  const json = /** @type {{ error?: { type?: string } } | null} */ (
    output.out ? parse(output.out) : null
  );
  if (!json || json.error?.type === 'cli_error') throw failure(output);
  return /** @type {Reports[Name]} */ (json);
}

/**
 * Connects to an entry, which need not be saved, and lists its tools, whatever its filter says.
 * @param {string} name
 * @param {Entry} entry
 */
export async function probeEntry(name, entry) {
  const found = /** @type {{ tools: ProbedTool[] }} */ (await job('try', { name, entry }));
  return found.tools;
}

/**
 * Leaves out the tools that OpenClaw adds for resources and prompts, as "chela mcp probe" does
 * when it counts.
 * @param {ProbedTool[]} tools
 */
export const ownTools = (tools) =>
  tools.filter((tool) => !/^(resources_(list|read)|prompts_(list|get))$/.test(tool.name));
