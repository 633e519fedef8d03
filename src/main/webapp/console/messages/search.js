// The search box, and the page of what it finds.

import { read } from "../common/api.js";
import { byId, element, setText, showRows } from "../common/dom.js";
import { plural, words } from "../common/format.js";
import { Loader } from "../common/loader.js";
import { notifiers } from "../shell/polling.js";
import { go } from "../shell/router.js";
import { messageDialog, openMessage } from "./dialog.js";
import { entryRow, rowKey, STATES } from "./entry.js";
import { forgetDialog } from "./forget.js";

const PAGE = 25;
/** The server may answer with an empty page that is not the last. */
const MOST_REQUESTS = 20;

const loader = new Loader(byId("found-note"));
let query;
let found = [];
let next = null;

async function fetchPage(after) {
  const asked = query;
  const page = { items: [], next: after };
  for (let requests = 0; requests < MOST_REQUESTS && page.items.length === 0; requests++) {
    Object.assign(page, await read(["history", "search"], { body: { ...asked, after: page.next, limit: PAGE } }));
    if (page.next === null) {
      break;
    }
  }
  return page;
}

function summary() {
  const subject = query.any ? ` for “${query.any}”` : "";
  if (found.length > 0) {
    return `${next === null ? "" : "The newest "}${plural(found.length, "message")}${subject}.`;
  }
  return `No message${subject}${next === null ? "" : " so far"}.`
    + (query.any ? " Type a whole address, or the exact person, matter or id." : "");
}

function showFound() {
  showRows(byId("found"), found, rowKey, (entry) => entryRow(entry, openMessage));
  byId("found-more").hidden = next === null;
}

function showMore(page) {
  found = [...found, ...page.items];
  next = page.next;
  showFound();
  const lacking = page.unavailable.map((store) => ` The store ${store} is unavailable, so its messages are missing.`);
  setText(byId("found-note"), summary() + lacking.join(""));
}

function search() {
  const valueOf = (id) => byId(id).value.trim() || undefined;
  query = { any: valueOf("search-text"), notifier: valueOf("filter-notifier"), state: valueOf("filter-state") };
  found = [];
  next = null;
  showFound();
  setText(byId("found-note"), "Searching…");
  loader.load(() => fetchPage(), showMore);
}

function showChoices(select, all, values, labelOf) {
  showRows(select, ["", ...values], (value) => value,
    (value) => element("option", { value }, value ? labelOf(value) : all));
}

/** @type {import("../shell/router.js").Page} */
export const messagesPage = {
  address: /^\/messages$/,

  /** A filter left from the last customer would hide the next one's messages. */
  open() {
    byId("filter-notifier").value = "";
    byId("filter-state").value = "";
    search();
  },

  refresh() {
    showChoices(byId("filter-notifier"), "All notifiers", (notifiers ?? []).map(({ name }) => name), String);
    showChoices(byId("filter-state"), "All states", Object.keys(STATES), words);
    return { id: "messages", title: "Messages" };
  },
};

byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  go("#/messages");
});
byId("filters").addEventListener("change", search);
byId("found-more").addEventListener("click", () => loader.refresh(() => fetchPage(next), showMore));
forgetDialog.addEventListener("forgotten", () => query && search());

messageDialog.addEventListener("seen", ({ detail: fresh }) => {
  found = found.map((entry) => (entry.id === fresh.id ? fresh : entry));
  showFound();
});

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    byId("search-text").select();
  }
});
