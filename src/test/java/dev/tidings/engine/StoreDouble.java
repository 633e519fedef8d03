package dev.tidings.engine;

import dev.tidings.StoreUnavailableException;
import dev.tidings.engine.store.Claim;
import dev.tidings.engine.store.MessageQueue;
import dev.tidings.engine.store.SettingStore;
import dev.tidings.engine.store.Store;
import dev.tidings.store.sql.shared.SharedStores;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** A real store that claims to be of another kind, fails on demand and counts its calls. */
final class StoreDouble {
  final Set<String> failing = ConcurrentHashMap.newKeySet();
  final Map<String, UnaryOperator<Object>> results = new ConcurrentHashMap<>();

  /** What happens before the next call of a method. */
  final Map<String, Runnable> once = new ConcurrentHashMap<>();

  final Store store;

  enum Kind {
    MEMORY,
    EMBEDDED,
    SHARED
  }

  private final Map<String, Integer> calls = new ConcurrentHashMap<>();

  /** The methods whose calls do not reach the real store. */
  final Set<String> ignored = new HashSet<>();

  StoreDouble(Store real, Kind kind) {
    Optional<Duration> recheck =
        kind == Kind.SHARED ? Optional.of(Duration.ofSeconds(1)) : Optional.empty();
    results.put("outlastsProcess", any -> kind != Kind.MEMORY);
    results.put("recheckEvery", any -> recheck);
    results.put("queue", part -> wrap(MessageQueue.class, part));
    results.put("settings", part -> wrap(SettingStore.class, part));

    if (kind == Kind.SHARED) {
      results.put("claim", StoreDouble::leased);
      ignored.add("dropOutdated");
    }
    store = wrap(Store.class, real);
  }

  int calls(String method) {
    return calls.getOrDefault(method, 0);
  }

  private static Object leased(Object claim) {
    return claim instanceof Claim.Window it
        ? new Claim.Window(it.token(), it.now(), SharedStores.LEASE, it.starts(), it.messages())
        : claim;
  }

  private <T> T wrap(Class<T> type, Object real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> call(real, method, arguments)));
  }

  private Object call(Object real, Method method, Object[] arguments) throws Throwable {
    calls.merge(method.getName(), 1, Integer::sum);
    Optional.ofNullable(once.remove(method.getName())).ifPresent(Runnable::run);
    if (failing.contains(method.getName())) {
      throw new StoreUnavailableException("the disk is full");
    }
    try {
      Object result = ignored.contains(method.getName()) ? null : method.invoke(real, arguments);
      return results.getOrDefault(method.getName(), same -> same).apply(result);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
