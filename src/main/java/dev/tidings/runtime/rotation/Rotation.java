package dev.tidings.runtime.rotation;

import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.NotifierConfig;
import dev.tidings.engine.log.NotifierLog;
import dev.tidings.engine.log.Thrown;
import dev.tidings.spi.InvalidSettingException;
import dev.tidings.spi.Settings;
import dev.tidings.spi.Transport;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one notifier's transport open with the credentials that are configured now. One thread at a
 * time may follow them; any may read.
 */
public final class Rotation {
  private static final int MAX_REPLACED_SECRETS = 100;

  private final List<String> secrets = new CopyOnWriteArrayList<>();
  private final NotifierLog log;
  private final RotatingTransport transport;
  private final Function<Settings, Transport> opener;
  private volatile NotifierConfig definition;
  private volatile Credentials inUse;
  private volatile @Nullable String problem;
  private List<String> filesInUse;
  private Credentials wanted;
  private @Nullable Object versionRead;
  private @Nullable String configurationProblem;

  /** Opens nothing yet. */
  public Rotation(NotifierConfig definition, Function<Settings, Transport> opener) {
    this.definition = definition;
    this.opener = opener;
    log = new NotifierLog(definition.name());
    transport = new RotatingTransport(log);
    inUse = new Credentials(definition);
    wanted = inUse;
    filesInUse = inUse.fileVersions(new HashMap<>());
  }

  /** Opens the first transport. */
  public void open() {
    transport.use(openWanted());
  }

  public RotatingTransport transport() {
    return transport;
  }

  /** A live view of the secrets, and of the last that they replaced, which may still be valid. */
  public List<String> secrets() {
    return secrets;
  }

  /** The notifier, with the transport's settings that are in use. */
  public NotifierConfig definition() {
    return definition;
  }

  /** Why a changed secret or file is not in use; empty while there is none such. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem).or(transport.current()::rotationProblem);
  }

  boolean hasCredentials() {
    return !inUse.settings().isEmpty();
  }

  /**
   * A wrong value leaves the last sound settings wanted, so that their files are still followed.
   */
  void read(LiveConfiguration.Reading reading) {
    Object version = reading.version(definition.name(), inUse.settings());
    if (version.equals(versionRead)) {
      return;
    }
    try {
      Credentials now = new Credentials(reading.definition(definition));
      // A source that is out of reach must not turn a login, a signature or a check off.
      List<String> missing = inUse.missingFrom(now);
      if (!missing.isEmpty()) {
        throw new InvalidSettingException(
            "No longer set: " + String.join(", ", missing) + ". To do without, restart");
      }
      wanted = now;
      configurationProblem = null;
    } catch (InvalidSettingException e) {
      configurationProblem = e.getMessage();
    }
    versionRead = version;
  }

  /**
   * Reopens the transport if its settings or files have changed. What cannot be opened is tried
   * again at each call.
   *
   * @return whether messages wait for the next call, which should then come soon
   */
  boolean apply(Map<Path, String> filesRead) {
    List<String> files = wanted.fileVersions(filesRead);
    try {
      if (transport.isHeld() || !files.equals(filesInUse) || !wanted.sameAs(inUse)) {
        if (!transport.replace(this::openWanted)) {
          return true;
        }
        definition = definition.withTransportSettings(wanted.values());
        inUse = wanted;
        filesInUse = files;
        log.info("its credentials or their settings have changed, and the new ones are in use");
      }
      report(configurationProblem);
    } catch (InvalidSettingException e) {
      report(e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      report("Opening the transport threw " + Thrown.name(e));
    }
    transport.closeReplaced();
    return false;
  }

  private Transport openWanted() {
    List<String> newest = wanted.values().hidden();
    newest.stream().filter(text -> !secrets.contains(text)).forEach(secrets::add);
    List<String> replaced = secrets.stream().filter(text -> !newest.contains(text)).toList();
    secrets.removeAll(replaced.subList(0, Math.max(0, replaced.size() - MAX_REPLACED_SECRETS)));
    return opener.apply(wanted.values());
  }

  private void report(@Nullable String now) {
    if (now != null && !now.equals(problem)) {
      log.warning("a change cannot be used, so it keeps the credentials that it has. " + now);
    }
    problem = now;
  }
}
