// Shows the result of a tool, resource or prompt.
/** @import { Content, Contents, Result } from './mcp.js' */
import { badge, h, json, notice } from './dom.js';
import { parse } from './link.js';

/**
 * @param {string | undefined} type
 * @param {string | undefined} data in base64
 */
function media(type, data) {
  const src = `data:${type};base64,${data}`;
  if (/^image\/[\w.+-]+$/.test(type ?? '')) {
    return h('img.result', { src, alt: `An image of type ${type}` });
  }
  if (/^audio\/[\w.+-]+$/.test(type ?? '')) return h('audio', { src, controls: true });
  const bytes = Math.round(String(data).length * 0.75);
  return h('p.note', `${type ?? 'Binary data'}, about ${bytes} bytes`);
}

/** @param {unknown} value */
const text = (value) => h('pre.text', { tabIndex: 0 }, String(value));

/** @param {Contents} resource */
const contents = (resource = {}) => [
  h('p.note', h('code', String(resource.uri))),
  'text' in resource ? text(resource.text) : media(resource.mimeType, resource.blob),
];

/** @param {Content} content */
function block(content) {
  switch (content?.type) {
    case 'text':
      return text(content.text);
    case 'image':
    case 'audio':
      return media(content.mimeType, content.data);
    case 'resource':
      return contents(content.resource);
    case 'resource_link':
      return h('p', badge('link'), ' ', h('code', String(content.uri)));
    default:
      return json(content);
  }
}

/**
 * Tells whether a block's text is only the structured content again, as JSON.
 * @param {Content} content
 * @param {unknown} structured
 */
function repeats(content, structured) {
  try {
    return 'text' in content && JSON.stringify(parse(content.text)) === JSON.stringify(structured);
  } catch {
    return false;
  }
}

/**
 * @param {Result} value
 * @param {number} millis how long the request took
 */
export function result(value, millis) {
  const structured = value.structuredContent;
  const blocks = (value.content ?? []).filter(
    (content) => structured === undefined || !repeats(content, structured),
  );
  const body = [
    ...blocks.map((content) =>
      value.isError && content.type === 'text'
        ? notice('bad', String(content.text))
        : block(content),
    ),
    ...(structured === undefined ? [] : [h('p.note', 'Structured content'), json(structured)]),
    ...(value.contents ?? []).map(contents),
    ...(value.messages ?? []).map((message) => [
      h('p', badge(String(message.role))),
      block(message.content),
    ]),
  ];
  const outcome = value.isError ? badge('error', 'bad') : badge('ok', 'good');
  return h(
    'section.card.outcome',
    h('h3', 'Result', outcome, h('span.note', `${Math.round(millis)} ms`)),
    body.length ? body : h('p.note', 'It gave no content.'),
  );
}
