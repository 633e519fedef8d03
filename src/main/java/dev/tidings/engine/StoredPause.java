package dev.tidings.engine;

import dev.tidings.engine.handler.HandlerPool;
import dev.tidings.engine.handler.SendGate;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.store.SettingStore;
import java.util.Map;

/** Whether a notifier is paused, which all nodes and the next process agree on. Thread-safe. */
record StoredPause(NotifierLog log, SettingStore settings, SendGate gate, HandlerPool handlers) {
  private static final String PROPERTY = "paused";

  synchronized void set(boolean paused, String actor) {
    settings.updateProperty(PROPERTY, (now, before) -> paused ? "true" : "");
    apply(paused);
    log.info((paused ? "paused by " : "resumed by ") + actor);
  }

  /** Takes up what is stored, and returns all the properties that it has read. */
  synchronized Map<String, String> load() {
    Map<String, String> properties = settings.properties();
    boolean paused = properties.containsKey(PROPERTY);
    if (paused != gate.isPaused()) {
      apply(paused);
      log.info(paused ? "paused, as the store says; resume it to send" : "resumed on another node");
    }
    return properties;
  }

  private void apply(boolean paused) {
    gate.pause(paused);
    handlers.wakeAll();
  }
}
