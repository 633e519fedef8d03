package dev.tidings.store.sql.shared;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.StoreUnavailableException;
import dev.tidings.store.MessageStore;
import dev.tidings.store.crypt.KeyRing;
import dev.tidings.store.sql.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteDataSource;

class SharedStoresTest {

  @Test
  void anotherMakeOfDatabaseIsRefusedByName() {
    SQLiteDataSource other = new SQLiteDataSource();
    other.setUrl("jdbc:sqlite::memory:");

    assertThatThrownBy(() -> open(other))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessage("The store jdbc/shop is SQLite; Store must be PostgreSQL, MariaDB or MySQL");
  }

  @Test
  void aPasswordInADriversErrorIsMasked() {
    DataSource broken =
        new SQLiteDataSource() {
          @Override
          public Connection getConnection() throws SQLException {
            throw new SQLException("No driver for jdbc:x:db?Password=hunter2&ssl=true\nDetail");
          }
        };

    assertThatThrownBy(open(broken)::held)
        .hasMessageEndingWith("unavailable: No driver for jdbc:x:db?Password=***&ssl=true")
        .hasNoCause();
  }

  private static MessageStore open(DataSource dataSource) {
    return Nodes.open(dataSource, "shop", Transactions.PLAIN, KeyRing.none());
  }
}
