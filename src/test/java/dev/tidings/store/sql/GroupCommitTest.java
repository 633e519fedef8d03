package dev.tidings.store.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidings.engine.thread.Clock;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A first caller holds its commit until the others wait, so those make up the second. */
class GroupCommitTest {
  private final List<Object> commits = new CopyOnWriteArrayList<>();
  private final Semaphore firstMayEnd = new Semaphore(0);
  private Connection connection;
  private boolean secondCommitFails;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:sqlite::memory:");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void thoseWhoWaitShareACommit() throws Exception {
    assertThat(inOneGroup(false, "a", "b", "c")).containsExactly("a", "b", "c");
    assertThat(commits).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void workThatFailsFailsAlone(boolean remote) throws Exception {
    assertThat(inOneGroup(remote, "a", "fault", "b")).containsExactly("a", "failed: fault", "b");
  }

  @Test
  void thoseWhoHaveWaitedInVainTogetherDoNotWaitAgainAlone() throws Exception {
    assertThat(inOneGroup(true, "a", "slow")).containsOnly("failed: slow");
  }

  @Test
  void workIsNotRepeatedAfterACommitThatMayHaveWorked() throws Exception {
    secondCommitFails = true;
    assertThat(inOneGroup(true, "a", "b")).containsOnly("failed: commit");
    assertThat(commits).hasSize(2);
  }

  @Test
  void workIsRepeatedAfterACommitThatIsKnownToHaveFailed() throws Exception {
    secondCommitFails = true;
    assertThat(inOneGroup(false, "a", "b")).containsExactly("a", "b");
  }

  private List<String> inOneGroup(boolean remote, String... jobs) throws Exception {
    GroupCommit group = new GroupCommit(this::transact, remote);
    List<FutureTask<String>> tasks = new ArrayList<>();
    for (String job : Stream.concat(Stream.of("first"), Stream.of(jobs)).toList()) {
      FutureTask<String> task = new FutureTask<>(() -> run(group, job));
      Thread thread = new Thread(task);
      thread.start();
      await()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  tasks.isEmpty()
                      ? firstMayEnd.hasQueuedThreads()
                      : LockSupport.getBlocker(thread) instanceof GroupCommit);
      tasks.add(task);
    }
    firstMayEnd.release();
    List<String> results = new ArrayList<>();
    for (FutureTask<String> task : tasks) {
      results.add(task.get(1, TimeUnit.MINUTES));
    }
    return results.subList(1, results.size());
  }

  private static String run(GroupCommit group, String job) {
    try {
      return group.run(
          session -> {
            if (job.equals("fault")) {
              throw new SqlFailure(job);
            } else if (job.equals("slow")) {
              throw new SqlFailure(job, SqlFailure.Cause.TIMEOUT);
            }
            return job;
          });
    } catch (SqlFailure e) {
      return "failed: " + e.getMessage();
    }
  }

  private <T> T transact(Function<Session, T> work) {
    T result = work.apply(new Session(connection, new SqliteDialect(Clock.SYSTEM)));
    commits.add(result);
    if (commits.size() == 1) {
      firstMayEnd.acquireUninterruptibly();
    } else if (commits.size() == 2 && secondCommitFails) {
      throw new SqlFailure("commit");
    }
    return result;
  }
}
