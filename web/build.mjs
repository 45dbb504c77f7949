// Builds the page into web/dist. With --serve, also serves it on the loopback address.

import { fileURLToPath } from "node:url";

import { build, context } from "esbuild";

const common = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  bundle: true,
  minify: true,
};

// The worker and the module are inside the page's script. So the page fetches nothing, and the
// worker, which starts from a blob, is bound by the page's content security policy on any host.
const worker = await build({
  ...common,
  entryPoints: ["src/worker.ts"],
  loader: { ".wasm": "binary" },
  define: { "import.meta.url": '""' },
  write: false,
});
const page = await context({
  ...common,
  entryPoints: ["src/index.html", "src/main.ts", "src/style.css"],
  loader: { ".html": "copy" },
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
  outdir: "dist",
});
await page.rebuild();

if (process.argv.includes("--serve")) {
  const { port } = await page.serve({ host: "127.0.0.1", servedir: "dist" });
  console.log(`http://127.0.0.1:${port}/`);
} else {
  await page.dispose();
}
