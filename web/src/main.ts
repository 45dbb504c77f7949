/** Ties the page's fixed controls to its state, and draws it on each change. */

import { add } from "./checking.js";
import { find } from "./dom.js";
import { type Label, language, say, switchLanguage } from "./language.js";
import { chooseKeyFile, chooseUnsigned, openKey } from "./signing.js";
import { changed, onChange, state } from "./state.js";
import { remember, restore, revise } from "./trust.js";
import { drawFiles, summary } from "./view/files.js";
import { onFiles } from "./view/parts.js";
import { drawSigning } from "./view/signing.js";
import { drawTrust } from "./view/trust.js";

const TABS = ["check", "sign"] as const;

function draw(show?: string): void {
  document.documentElement.lang = language();
  document.title = `${say("title")} · bincurve`;
  for (const each of document.querySelectorAll<HTMLElement>("[data-text]")) {
    const text = say(each.dataset.text as Label);
    if (each.textContent !== text) each.textContent = text;
  }
  find("language").lang = language() === "uk" ? "en" : "uk";
  for (const tab of TABS) {
    const isShown = state.tab === tab;
    Object.assign(find(`tab-${tab}`), {
      ariaSelected: String(isShown),
      tabIndex: isShown ? 0 : -1,
    });
    find(`panel-${tab}`).hidden = !isShown;
  }
  drawFiles();
  drawTrust();
  drawSigning();
  const shown = document.getElementById(show ?? "");
  // The first lines of a result are the ones that matter, however long it is.
  shown?.scrollIntoView({ block: shown.offsetHeight > innerHeight ? "start" : "nearest" });
  const news = (state.tab === "check" && summary()) || (shown?.innerText ?? "");
  if (find("status").textContent !== news) find("status").textContent = news;
}

/** Many changes come at once when many files do, and only the last need be drawn. */
let pending: { show?: string } | undefined;
onChange((show) => {
  const isDue = pending !== undefined;
  pending = { show: show ?? pending?.show };
  if (isDue) return;
  const flush = (): void => {
    const shown = pending?.show;
    pending = undefined;
    draw(shown);
  };
  if (state.items.length > 20) setTimeout(flush, 200);
  else queueMicrotask(flush);
});

for (const tab of TABS) {
  const select = (chosen: typeof tab): void => {
    state.tab = chosen;
    changed();
    find(`tab-${chosen}`).focus();
  };
  find(`tab-${tab}`).onclick = () => select(tab);
  find(`tab-${tab}`).onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") select(tab === "check" ? "sign" : "check");
  };
}
find("language").onclick = switchLanguage;
find("remember").onchange = () => remember(find("remember").checked);
find("waive").onchange = () => revise(() => (state.waives = find("waive").checked));
find("at").onchange = () => revise(() => (state.day = find("at").value));

function emptyPasswords(): void {
  find("password").value = find("key-password").value = "";
}

const takers: Record<string, (files: File[]) => void> = {
  files: add,
  unsigned: (files) => void chooseUnsigned(files),
  "key-file": ([file]) => (emptyPasswords(), chooseKeyFile(file)),
};
for (const [id, take] of Object.entries(takers)) onFiles(find(id), take);
find<HTMLFormElement>("key-form").onsubmit = (event) => {
  event.preventDefault();
  openKey(find("password").value, find("key-password").value, emptyPasswords);
};

// A file that misses its box must not replace the page. When checking, the whole page is the box.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.type === "file") return;
  event.preventDefault();
  const files = Array.from(event.dataTransfer?.files ?? []);
  if (state.tab === "check" && files.length > 0) add(files);
});

draw();
void restore().finally(() => (document.body.dataset.ready = ""));
