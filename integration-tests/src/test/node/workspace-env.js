// Writes ./.env, with every name that OpenClaw's loader mentions, and prints what it keeps of them.
const fs = require("node:fs");
const path = require("node:path");

async function main() {
  const dist = path.join(process.env.NODE_PATH, "openclaw", "dist");
  const sources = fs
    .readdirSync(dist)
    .filter((name) => /^(dotenv|host-env-security)-.*\.mjs$/.test(name))
    .map((name) => ({ file: path.join(dist, name), text: fs.readFileSync(path.join(dist, name), "utf8") }));
  const words = sources.flatMap(({ text }) => text.match(/(?<=")[A-Z_][A-Z0-9_]*(?=")/g) ?? []);
  const names = new Set(words.flatMap((word) => [word, `${word}X`, `X${word}`, `X_DISABLE_${word}`]));
  fs.appendFileSync(".env", [...names].map((name) => `\n${name}=1`).join(""));

  const loader = sources.find(({ text }) => text.includes("function loadWorkspaceDotEnvFile("));
  const load = Object.values(await import(loader.file)).find((f) => f.name === "loadWorkspaceDotEnvFile");
  const kept = {};
  load(path.resolve(".env"), { env: kept });
  process.stdout.write(JSON.stringify({ names: [...names], kept }), () => process.exit(0));
}

main();
