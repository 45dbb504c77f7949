// Builds the page into web/dist, or into --out FOLDER. With --serve, also serves it on the loopback
// address. Each --roots FILE is built in as trusted, and each --certs FILE as other certificates or a CRL.

import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import init, { Certificate, inspect } from "bincurve";
import { build, context } from "esbuild";

const files = { type: "string", multiple: true, default: [] };
const { values: options } = parseArgs({
  options: { roots: files, certs: files, out: { type: "string" }, serve: { type: "boolean" } },
});
// `npm start` runs in the project's folder, wherever it was typed.
const path = (name) => resolve(process.env.INIT_CWD ?? ".", name);

/** Refuses what the page would not take as it is meant, and above all a key. */
function builtIn(name, areRoots) {
  try {
    const data = readFileSync(path(name));
    const { kind } = inspect(data);
    if (
      !["certificate", "certificate bundle", ...(areRoots ? [] : ["revocation list"])].includes(
        kind,
      )
    ) {
      throw new Error(`it holds: ${kind}`);
    }
    const all = areRoots ? Certificate.loadAll(data) : [];
    const unfit = all.find((each) => !each.isCa || (all.length > 1 && !each.isSelfIssued));
    if (unfit) throw new Error(`${unfit.subject} is no root; give a bundle to --certs`);
    return { name: basename(name), content: data.toString("base64") };
  } catch (error) {
    console.error(`${name} cannot be built in: ${error.message}`);
    process.exit(2);
  }
}

await init();
const BUILT_IN = {
  roots: options.roots.map((name) => builtIn(name, true)),
  others: options.certs.map((name) => builtIn(name, false)),
};
const outdir = options.out ? path(options.out) : "dist";

const common = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  bundle: true,
  minify: true,
};

// The worker and the module are inside the page's script. So the page fetches nothing, and the
// worker, which starts from a blob, is bound by the page's content security policy on any host.
const worker = await build({
  ...common,
  entryPoints: ["src/worker/main.ts"],
  loader: { ".wasm": "binary" },
  define: { "import.meta.url": '""' },
  write: false,
});
const page = await context({
  ...common,
  entryPoints: ["src/index.html", "src/main.ts", "src/style.css"],
  loader: { ".html": "copy" },
  define: {
    WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text),
    BUILT_IN: JSON.stringify(BUILT_IN),
  },
  outdir,
  charset: "utf8",
});
await page.rebuild();

if (options.serve) {
  const { port } = await page.serve({ host: "127.0.0.1", servedir: outdir });
  console.log(`http://127.0.0.1:${port}/`);
} else {
  await page.dispose();
}
