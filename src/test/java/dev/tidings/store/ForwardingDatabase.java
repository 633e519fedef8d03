package dev.tidings.store;

import dev.tidings.store.sql.Database;
import dev.tidings.store.sql.Session;
import java.util.function.Function;

/** A real database, for a test to disturb. It claims that its rows outlast a restart. */
public class ForwardingDatabase implements Database {
  private final Database real;

  public ForwardingDatabase(Database real) {
    this.real = real;
  }

  /** Called before each transaction. */
  protected void beforeEach() {}

  @Override
  public <T> T write(Function<Session, T> work) {
    beforeEach();
    return real.write(work);
  }

  @Override
  public <T> T read(Function<Session, T> work) {
    beforeEach();
    return real.read(work);
  }

  @Override
  public <T> T admit(long bytes, boolean light, Function<Session, T> work) {
    beforeEach();
    return real.admit(bytes, light, work);
  }

  @Override
  public boolean outlastsProcess() {
    return true;
  }

  @Override
  public void close() {
    real.close();
  }
}
