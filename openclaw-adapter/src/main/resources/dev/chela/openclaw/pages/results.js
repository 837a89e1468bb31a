// Shows what a tool, resource or prompt gave.
import { badge, h, json, notice } from './dom.js';
import { parse } from './link.js';

function media(type, data) {
  const src = `data:${type};base64,${data}`;
  if (/^image\/[\w.+-]+$/.test(type)) return h('img.result', { src, alt: `An image of type ${type}` });
  if (/^audio\/[\w.+-]+$/.test(type)) return h('audio', { src, controls: true });
  return h('p.note', `${type ?? 'Binary data'}, about ${Math.round(String(data).length * 0.75)} bytes`);
}

const text = (value) => h('pre.text', { tabIndex: 0 }, String(value));

const contents = (resource = {}) =>
  [h('p.note', h('code', String(resource.uri))), 'text' in resource ? text(resource.text) : media(resource.mimeType, resource.blob)];

function block(content) {
  switch (content?.type) {
    case 'text': return text(content.text);
    case 'image': case 'audio': return media(content.mimeType, content.data);
    case 'resource': return contents(content.resource);
    case 'resource_link': return h('p', badge('link'), ' ', h('code', String(content.uri)));
    default: return json(content);
  }
}

function repeats(content, structured) {
  try {
    return JSON.stringify(parse(content.text)) === JSON.stringify(structured);
  } catch {
    return false;
  }
}

export function result(value, millis) {
  const structured = value.structuredContent;
  const blocks = (value.content ?? []).filter((content) => structured === undefined || !repeats(content, structured));
  const body = [
    blocks.map((content) => value.isError && content.type === 'text' ? notice('bad', String(content.text)) : block(content)),
    structured === undefined ? [] : [h('p.note', 'Structured content'), json(structured)],
    (value.contents ?? []).map(contents),
    (value.messages ?? []).map((message) => [h('p', badge(String(message.role))), block(message.content)]),
  ].flat();
  return h('section.card.outcome',
    h('h3', 'Result', badge(value.isError ? 'error' : 'ok', value.isError ? 'bad' : 'good'), h('span.note', `${Math.round(millis)} ms`)),
    body.length ? body : h('p.note', 'It gave no content.'));
}
