package dev.tidings.runtime;

import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.transaction.Synchronization;
import java.lang.StackWalker.StackFrame;
import java.util.stream.Stream;

/**
 * Tells code that reacts to a transaction's failure from code that has not yet noticed it.
 *
 * <p>JTA cannot: after a time-out WildFly leaves the transaction on its thread as {@code
 * STATUS_ROLLEDBACK}, just as it is during {@code afterCompletion}. And when an event is fired in a
 * transaction that is already doomed, CDI calls the observers of its failure at once, inside it.
 */
final class CallStack {
  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private static final String PAYARA_TRANSACTION =
      "com.sun.enterprise.transaction.JavaEETransactionImpl";

  /** This class's, that of {@link Enlistment}, and whatever calls that. */
  private static final int FRAMES_TO_THE_CALLER = 3;

  private CallStack() {}

  /** Whether this thread is inside a {@link Synchronization#afterCompletion}. */
  static boolean completesTransaction() {
    return WALKER.walk(frames -> frames.anyMatch(CallStack::isAfterCompletion));
  }

  /** Whether Payara is committing a transaction that has at most one resource, and that no XA. */
  static boolean commitsLocallyOnPayara() {
    return WALKER.walk(
        frames ->
            frames
                .limit(FRAMES_TO_THE_CALLER)
                .anyMatch(
                    it ->
                        it.getClassName().equals(PAYARA_TRANSACTION)
                            && it.getMethodName().equals("commit")));
  }

  /** Whether this thread is inside an observer of {@link TransactionPhase#AFTER_FAILURE}. */
  static boolean observesFailure() {
    return WALKER.walk(frames -> frames.anyMatch(CallStack::isFailureObserver));
  }

  private static boolean isAfterCompletion(StackFrame frame) {
    return frame.getMethodName().equals("afterCompletion")
        && Synchronization.class.isAssignableFrom(frame.getDeclaringClass());
  }

  private static boolean isFailureObserver(StackFrame frame) {
    try {
      return Stream.of(frame.getDeclaringClass().getDeclaredMethods())
          .filter(method -> method.getName().equals(frame.getMethodName()))
          .flatMap(method -> Stream.of(method.getParameters()))
          .map(parameter -> parameter.getAnnotation(Observes.class))
          .anyMatch(it -> it != null && it.during() == TransactionPhase.AFTER_FAILURE);
    } catch (LinkageError e) {
      // A class whose methods name a missing type is no bean.
      return false;
    }
  }
}
