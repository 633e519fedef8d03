package dev.tidings.runtime;

import dev.tidings.config.ApplicationSettings;
import dev.tidings.engine.thread.Platform;
import dev.tidings.template.Templates;
import java.nio.file.Path;

/** What all of one application's notifiers share. */
record Application(
    String name, ApplicationSettings settings, Host host, Platform platform, Templates templates) {
  /** Its folder in the data directory. */
  Path folder() {
    return settings.dataDir().resolve(name);
  }

  CallerTransaction transaction() {
    return new CallerTransaction(host.callerTransactions());
  }
}
