// Times the pages in headless Chromium, from an action until the frame that shows its outcome.
// Every turn starts "chela ui" and "chela dev" anew, so their JVMs are as cold as a user finds them.
const fs = require('node:fs');
const path = require('node:path');
const { chela, installation, installed, medians, part, row, start, table, time, write } = require('./harness.cjs');
const { SCALES, answer, mocks, source } = require('./servers.cjs');
const { chromium } = require(installed('playwright-core'));

/** Waits until a selector finds so many elements with a text, and the page has been drawn. */
const shown = (page, selector, text, count = 1) => page.evaluate(([selector, text, count]) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`No ${count} of ${selector} in:\n${document.body.innerText}`)), 60_000);
  const look = () => [...document.querySelectorAll(selector)].filter((each) => each.textContent.includes(text)).length === count
    ? setTimeout(resolve) : requestAnimationFrame(look);
  requestAnimationFrame(look);
}), [selector, text, count]);

// Playwright's own click first waits for the element to keep still, which would be counted.
const click = (page, selector) => page.evaluate((selector) => document.querySelector(selector).click(), selector);

async function visit(browser, scale) {
  const options = installation(mocks(scale));
  const page = await browser.newPage({ viewport: { width: 1280, height: 940 } });
  const times = {};
  const step = async (name, action, ...outcome) => (times[name] = await time(async () => (await action(), shown(page, ...outcome))));
  let server;
  const serve = async (...args) => (await (server = start([chela, ...args, '--no-open'], options)).line(/http\S+/))[0];

  await step('From starting `chela ui` to its servers', async () => page.goto(await serve('ui')), 'button.item', '', 5 * scale);
  await step('Settings, loaded again', () => page.reload(), 'button.item', '', 5 * scale);
  await step('The inspector, to its tools', () => page.evaluate(() => (location.hash = 'inspect/s0')), 'button.item', 'records', 20 * scale);
  await page.fill('[name=query]', 'crab');
  await step("A call's result", () => click(page, 'form .primary'), '.outcome pre', answer(scale));
  await server.stop('SIGTERM');

  const file = write(path.join(options.cwd, 'Sums.java'), source(scale));
  await step('From starting `chela dev` to its tools', async () => page.goto(await serve('dev', file)), 'button.item', 'Adds', 20 * scale);
  await step('From saving the file to its new tools', () => fs.writeFileSync(file, source(scale).replaceAll('Adds', 'Sums')), 'button.item', 'Sums', 20 * scale);
  await server.stop('SIGTERM');
  await page.close();
  return times;
}

part(async () => {
  const executablePath = process.env.PATH.split(':').map((folder) => path.join(folder, 'chromium')).find(fs.existsSync);
  if (!executablePath) throw new Error('chromium is not on the PATH. Run .ci/install.');
  const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0, args: [
    '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update',
    '--disable-sync', '--disable-dev-shm-usage', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
  try {
    const [usual, large] = await medians(SCALES.map((scale) => () => visit(browser, scale)), 5, 0);
    table('Page', '5 servers of 20 tools, ms', '× 10');
    for (const name in usual) row(name, usual[name], large[name]);
  } finally {
    await browser.close();
  }
});
