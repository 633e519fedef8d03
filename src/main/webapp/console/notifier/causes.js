// Dead letters by cause, each group with its replay and discard.

import { read } from "../common/api.js";
import { byId, element, setText, showRows } from "../common/dom.js";
import { count, line, moment, plural } from "../common/format.js";
import { Loader } from "../common/loader.js";
import { ask } from "../common/question.js";
import { needing } from "../common/role.js";
import { about, row } from "../common/rows.js";
import { reporting } from "../common/toast.js";
import { startJob } from "./job.js";

/** The server names no more causes than this. */
const MOST_GROUPS = 100;
const PACE = "They enter the queue as it has room, and leave half of it to new messages.";

const loader = new Loader(byId("causes-error"));
let shown;
let groups = [];

function reachOf(cause) {
  const group = groups.find((it) => it.cause === cause);
  // Letters that die after the user has seen the count stay.
  return {
    letters: plural(group.count, "dead letter"),
    which: `Their cause is “${line(cause)}”.`,
    filter: { cause, exact: true, until: group.last },
  };
}

async function replayGroup(cause) {
  const { name } = shown;
  const { letters, which, filter } = reachOf(cause);
  if (await ask({ title: `Replay ${letters} of ${name}?`, text: `${which} ${PACE}`, yes: "Replay" })) {
    await startJob(name, "replay", filter);
  }
}

async function discardGroup(cause) {
  const { name } = shown;
  const { letters, which, filter } = reachOf(cause);
  const text = `${which} They are deleted for good.`;
  if (await ask({ title: `Discard ${letters} of ${name}?`, text, yes: "Discard", danger: true })) {
    await startJob(name, "discard", filter);
  }
}

function groupRow({ cause }) {
  const button = (label, className, action) => element("button",
    { className, ariaLabel: `${label} the group ${line(cause)}`, onclick: reporting(() => action(cause)) },
    `${label}…`);
  return row(element("b", { className: "tally" }), element("span", { className: "about" }),
    element("div", { className: "actions" },
      needing("support", button("Replay", "", replayGroup)),
      needing("admin", button("Discard", "danger", discardGroup))));
}

function showGroups(answer, deadLetters) {
  groups = answer;
  const rest = groups.length < MOST_GROUPS ? 0 : groups.reduce((left, group) => left - group.count, deadLetters);
  setText(byId("causes-rest"), rest > 0 ? `${plural(rest, "more letter has", "more letters have")} another cause.` : "");
  byId("by-cause").hidden = groups.length === 0;
  showRows(byId("causes"), groups, ({ cause }) => cause, groupRow, (item, group) => {
    const [tally, lines] = item.firstChild.children;
    setText(tally, count(group.count));
    const fresh = about(group.cause, [`first ${moment(group.first)}`, `last ${moment(group.last)}`]);
    if (fresh.textContent !== lines.textContent) {
      lines.replaceWith(fresh);
    }
  });
}

export function openCauses() {
  loader.reset();
  showGroups([], 0);
}

export function showCauses(notifier) {
  shown = notifier;
  const { name, deadLetters, totals } = notifier;
  // The server reads every letter for this. A replayed one that dies again changes only the total.
  loader.refresh(() => read(["notifiers", name, "dead-letters", "causes"]), (answer) => showGroups(answer, deadLetters),
    `${deadLetters} ${totals.dead}`);
}

byId("replay-all").addEventListener("click", reporting(async () => {
  const { name, deadLetters } = shown;
  const title = `Replay ${plural(deadLetters, "dead letter")} of ${name}?`;
  if (await ask({ title, text: `${PACE} Those in doubt stay.`, yes: "Replay" })) {
    await startJob(name, "replay", {});
  }
}));
