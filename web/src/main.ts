/** Starts the page: its labels, its tabs and its two halves. */

import { startCheck } from "./check.js";
import { find } from "./dom.js";
import { startKey } from "./key.js";
import { type Label, otherLanguage, switchLanguage, view, words } from "./language.js";

view(() => {
  document.documentElement.lang = words().code;
  document.title = `${words().title} · bincurve`;
  for (const each of document.querySelectorAll<HTMLElement>("[data-text]")) {
    each.textContent = words()[each.dataset.text as Label];
  }
  Object.assign(find("language"), {
    textContent: otherLanguage().language,
    lang: otherLanguage().code,
  });
});
find("language").addEventListener("click", switchLanguage);

const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];

function select(chosen: HTMLElement | undefined): void {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    find(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
  }
}

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => select(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const place = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[
      key
    ];
    if (place === undefined) return;
    select(tabs.at(place));
    tabs.at(place)?.focus();
  });
});
select(tabs[0]);

// A file that misses its box must not replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());

startCheck();
startKey();
