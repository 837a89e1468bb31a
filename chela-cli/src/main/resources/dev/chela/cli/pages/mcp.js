// Types only: the parts of MCP's messages that the pages read. They describe a correct server.
// The pages still guard against wrong types, since an inspector is used on servers with bugs.

/** @typedef {Record<string, unknown>} Values */

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [format]
 * @property {unknown} [default]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {string[]} [enumNames]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [items]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [oneOf]
 */

/** @typedef {{ name: string, title?: string, description?: string, annotations?: Values }} Named */
/** @typedef {Named & { inputSchema?: Schema }} Tool */
/** @typedef {Named & { uri: string, uriTemplate?: undefined }} Resource */
/** @typedef {Named & { uri?: undefined, uriTemplate: string }} Template */
/** @typedef {{ name: string, description?: string, required?: boolean }} Argument */
/** @typedef {Named & { arguments?: Argument[] }} Prompt */
/** @typedef {{ uri?: string, mimeType?: string, text?: string, blob?: string }} Contents */

/**
 * @typedef {{ type: 'text', text: string }
 *   | { type: 'image' | 'audio', mimeType: string, data: string }
 *   | { type: 'resource', resource?: Contents }
 *   | { type: 'resource_link', uri: string }} Content
 */

/**
 * The result of tools/call, resources/read or prompts/get.
 * @typedef {object} Result
 * @property {boolean} [isError]
 * @property {Content[]} [content]
 * @property {unknown} [structuredContent]
 * @property {Contents[]} [contents]
 * @property {{ role: string, content: Content }[]} [messages]
 */

/** @typedef {{ message: string, url?: string, requestedSchema?: Schema }} Elicitation */
/** @typedef {{ progress: number, total?: number, message?: string }} Progress */

/**
 * A JSON-RPC message.
 * @typedef {object} Message
 * @property {string} [method]
 * @property {{ name?: string, uri?: string }} [params]
 * @property {Result} [result]
 * @property {{ message: string }} [error]
 */

export {};
