import { api } from "./api.js";
import { setText } from "./dom.js";

/** An answer that takes the server long is asked for less often. */
const REST_FACTOR = 10;
const LONGEST_REST_MILLIS = 60_000;
/** The server may answer with an empty page that is not the last. */
const MOST_SHORT_PAGES = 20;
const LONGEST_PAGE = 1000;

let epoch = 0;

/** Has every view load again at its next refresh. */
export const outdateAll = () => epoch++;
api.addEventListener("changed", outdateAll);

/**
 * Keeps one view fresh: each poll calls its refresh. An answer that a later question has overtaken
 * is dropped, so that one notifier's or customer's data never appears under another's name. While
 * loads fail, the note says why, and the style sheet greys what is around it.
 */
export class Loader {
  #note;
  #epoch;
  #restUntil = 0;
  #version;
  #loadedAt = 0;
  #turn = 0;
  #busy = false;

  /** @param {HTMLElement} note where a failure is shown */
  constructor(note) {
    this.#note = note;
  }

  /** Drops what is under way, and has the next refresh load. */
  reset() {
    this.#turn++;
    this.#restUntil = 0;
    this.#busy = false;
    this.#clearFailure();
  }

  /**
   * @template T
   * @param {() => Promise<T>} fetch
   * @param {(answer: T) => void} show
   */
  async load(fetch, show) {
    const turn = ++this.#turn;
    const start = performance.now();
    this.#busy = true;
    this.#epoch = epoch;
    const [outcome] = await Promise.allSettled([fetch()]);
    if (turn !== this.#turn) {
      return;
    }
    this.#busy = false;
    if (outcome.status === "fulfilled") {
      const now = performance.now();
      this.#loadedAt = now;
      this.#restUntil = now + Math.min(LONGEST_REST_MILLIS, REST_FACTOR * (now - start));
      this.#clearFailure();
      show(outcome.value);
    } else {
      this.#restUntil = 0;
      this.#note.classList.add("failed");
      setText(this.#note, outcome.reason.message);
    }
  }

  /**
   * Loads, unless a load is under way or the server has earned a rest.
   * @param {string} [version] what a costly answer depends on; while it is the same, the rest is the longest
   */
  refresh(fetch, show, version) {
    const isCurrent = version !== undefined && version === this.#version && this.#restUntil > 0;
    const due = isCurrent ? this.#loadedAt + LONGEST_REST_MILLIS : this.#restUntil;
    if (!this.#busy && (this.#epoch !== epoch || performance.now() >= due)) {
      this.#version = version;
      this.load(fetch, show);
    }
  }

  #clearFailure() {
    if (this.#note.classList.contains("failed")) {
      this.#note.classList.remove("failed");
      setText(this.#note, "");
    }
  }
}

/**
 * Reads a list from its start, as one page.
 * @param {number} wanted
 * @param {(place: {after: string, limit: number}) => Promise<{items: object[], next: ?string}>} readPage
 */
export async function readFirst(wanted, readPage) {
  let list = { items: [], next: "" };
  for (let pages = 0; list.next !== null && list.items.length < wanted && pages < MOST_SHORT_PAGES + wanted / 10; pages++) {
    const page = await readPage({ after: list.next, limit: Math.min(LONGEST_PAGE, wanted - list.items.length) });
    list = { ...page, items: [...list.items, ...page.items] };
  }
  return list;
}
