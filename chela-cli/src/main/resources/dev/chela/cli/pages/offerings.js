// Gives tools, resources and prompts one shape, so that one form serves them all.
/** @import { Server } from './link.js' */
/** @import { Argument, Named, Prompt, Resource, Schema, Template, Tool, Values } from './mcp.js' */

/**
 * @typedef {object} Offering
 * @property {'Tools' | 'Resources' | 'Prompts'} group
 * @property {string} label
 * @property {Named} source its definition, as the server sent it
 * @property {'Call' | 'Read' | 'Get'} verb
 * @property {Schema} schema describes the form
 * @property {(values: Values) => { method: string, params: object }} request
 */

/** An expression in a URI template: its operator, and its list of variables. */
const EXPRESSION = /\{([+#./;?&]?)([^}]*)}/g;

/** @param {string} list such as "a,b*,c:3" */
const variables = (list) => list.split(',').map((name) => name.replace(/\*$|:\d+$/, ''));

/**
 * Fills in a URI template, as RFC 6570 does for strings.
 * @param {string} template
 * @param {Values} values
 */
const expand = (template, values) =>
  template.replace(EXPRESSION, (_, /** @type {string} */ operator, /** @type {string} */ list) => {
    const encode = /[+#]/.test(operator) ? encodeURI : encodeURIComponent;
    const parts = variables(list)
      .filter((name) => name in values)
      .map((name) => (/[;?&]/.test(operator) ? `${name}=` : '') + encode(String(values[name])));
    const separator = operator === '?' ? '&' : /[./;&]/.test(operator) ? operator : ',';
    return parts.length ? operator.replace('+', '') + parts.join(separator) : '';
  });

/**
 * The schema of an object whose properties are all strings.
 * @param {Argument[]} members
 * @returns {Schema}
 */
const stringsSchema = (members) => ({
  properties: Object.fromEntries(
    members.map(({ name, description }) => [name, { type: 'string', description }]),
  ),
  required: members.filter((member) => member.required).map((member) => member.name),
});

/**
 * @param {Tool} tool
 * @returns {Offering}
 */
const fromTool = (tool) => ({
  group: 'Tools',
  label: tool.name,
  source: tool,
  verb: 'Call',
  schema: tool.inputSchema ?? {},
  request: (values) => ({ method: 'tools/call', params: { name: tool.name, arguments: values } }),
});

/**
 * @param {Resource | Template} resource
 * @returns {Offering}
 */
function fromResource(resource) {
  const template = resource.uriTemplate ?? '';
  const members = [...template.matchAll(EXPRESSION)].flatMap(([, operator, list]) =>
    variables(list).map((name) => ({ name, required: !/[?&]/.test(operator) })),
  );
  return {
    group: 'Resources',
    label: resource.uri ?? resource.uriTemplate,
    source: resource,
    verb: 'Read',
    schema: stringsSchema(members),
    request: (values) => ({
      method: 'resources/read',
      params: { uri: resource.uri ?? expand(template, values) },
    }),
  };
}

/**
 * @param {Prompt} prompt
 * @returns {Offering}
 */
const fromPrompt = (prompt) => ({
  group: 'Prompts',
  label: prompt.name,
  source: prompt,
  verb: 'Get',
  schema: stringsSchema(prompt.arguments ?? []),
  request: (values) => ({
    method: 'prompts/get',
    params: { name: prompt.name, arguments: values },
  }),
});

/**
 * Lists all that a server offers, as items for the picker.
 * @param {Server} server
 */
export const offerings = (server) =>
  [
    ...server.tools.map(fromTool),
    ...[...server.resources, ...server.templates].map(fromResource),
    ...server.prompts.map(fromPrompt),
  ].map((item) => ({ ...item, key: `${item.group} ${item.label}`, note: item.source.description }));
