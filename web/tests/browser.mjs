// Chromium, and a server for it on the loopback address.

import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

const places = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? places.find(existsSync),
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
  ],
});
after(() => browser.close());

/** Serves the files of some folders. `requests` lists every path that was asked for. */
export async function serve(...folders) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const name = basename(new URL(url, "http://127.0.0.1").pathname) || "index.html";
    const path = folders.map((folder) => join(folder, name)).find(existsSync);
    response.writeHead(path ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" });
    response.end(path && readFileSync(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}
