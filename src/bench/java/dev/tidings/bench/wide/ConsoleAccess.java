package dev.tidings.bench.wide;

import static java.util.Objects.requireNonNullElse;

import dev.tidings.History;
import dev.tidings.service.Browser;
import java.time.Duration;

/**
 * The WAR on Liberty, through the console in headless Chromium. Each task is one script that
 * presses what a person would, as soon as it shows, so that the driver's own delays are not timed.
 */
record ConsoleAccess(Browser browser, Program program) implements Access.Erasing {
  private static final String STEPS =
      """
      const [first, second] = arguments;
      const $ = (css) => document.querySelector(css);
      const until = (test) => new Promise((done) => {
        const look = () => { const found = test(); if (found) { watch.disconnect(); done(found); } };
        const watch = new MutationObserver(look);
        watch.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        look();
      });
      const shown = (css) => until(() => $(css)?.checkVisibility() && $(css));
      const press = async (css) => { (await shown(css)).click(); document.activeElement.blur(); };
      const says = (css, text) => until(() => $(css).textContent.includes(text));
      const go = (hash) => location.hash === hash || new Promise((done) => {
        addEventListener("hashchange", () => setTimeout(done), { once: true });
        location.hash = hash;
      });
      const search = async (text) => {
        $("#search-text").value = text;
        $("#search").requestSubmit();
        await says("#found-note", `for “${text}”`);
      };
      const open = async (text) => { await search(text); await press("#found li:last-child button"); };
      const deadLetters = async (name) => { await go("#/"); await go(`#${name}`); await press("#tab-dead"); };
      """;

  static ConsoleAccess signIn(Browser browser, HttpAccess http) {
    browser.driver.manage().timeouts().scriptTimeout(Duration.ofSeconds(30));
    browser.driver.get(http.server().uri("/").toString());
    ConsoleAccess console = new ConsoleAccess(browser, http);
    console.run(
        """
        (await shown("#token")).value = first;
        $("#token-form").requestSubmit();
        await shown("#glances li");
        """,
        http.token());
    return console;
  }

  @Override
  public String name() {
    return "console";
  }

  @Override
  public int search(String text) {
    return Integer.parseInt(
        run(
            """
            await search(first);
            for (const list = $("#found"); !$("#found-more").hidden; ) {
              const before = list.children.length;
              await press("#found-more");
              await until(() => list.children.length > before || $("#found-more").hidden);
            }
            return $("#found").children.length;
            """,
            text));
  }

  @Override
  public void cancel(String notifier, String id) {
    withdraw(id, "#cancel");
  }

  @Override
  public void cancelNotice(String id, String person) {
    withdraw(person, "#cancel-for-all");
  }

  @Override
  public String preview(String payee) {
    return run(
        """
        await go(`#/notices/${first}`);
        (await shown("#preview-addresses input")).value = "%s";
        $("#preview-form").elements.data.value = JSON.stringify({ payee: second });
        $("#preview-form").requestSubmit();
        await says("#preview-steps", ` ${second}.`);
        return $("#preview-steps li").textContent;
        """
            .formatted(Tellings.PHONE),
        Tellings.NOTICE,
        payee);
  }

  @Override
  public void forget(History.Who who) {
    run(
        """
        await open(second);
        await press("#forget");
        $("#forget-by").value = first;
        $("#forget-whom").value = second;
        $("#forget-dialog form").requestSubmit();
        await press("#yes");
        await says("#toast", `Forgot ${second}`);
        """,
        who.person() == null ? "to" : "person",
        requireNonNullElse(who.person(), who.address()));
  }

  @Override
  public int commonestCause(String notifier) {
    String tally =
        run(
            "await deadLetters(first); return (await shown('#causes .tally')).textContent;",
            notifier);
    return Integer.parseInt(tally.replaceAll("\\D", ""));
  }

  @Override
  public void startReplay(String notifier) {
    run("await deadLetters(first); await press('#replay-all'); await press('#yes');", notifier);
  }

  private void withdraw(String text, String button) {
    run(
        """
        await open(first);
        await press(second);
        await press("#yes");
        await says("#message-outcome", "Cancelled");
        $("#message-dialog").close();
        """,
        text,
        button);
  }

  /** The driver waits for a promise that a script returns. */
  private String run(String task, Object... arguments) {
    return String.valueOf(
        browser.driver.executeScript(STEPS + "return (async () => {" + task + "})();", arguments));
  }
}
