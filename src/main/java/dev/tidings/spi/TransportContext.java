package dev.tidings.spi;

import dev.tidings.NotifierEvent;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a transport is opened with.
 *
 * @param notifier the name of the notifier that it serves
 * @param sendTimeout the time that one attempt may take
 * @param threads makes managed threads, which the transport must end when it is closed
 * @param events passes an event to the application, without blocking
 * @param reports takes the provider's receipts and replies
 * @param endpoints the application's bean for this notifier, if it has one
 * @param onlyTo whether {@code tidings.OnlyTo} allows a destination. Check it if {@link
 *     Transport#destinations} can change during an attempt
 */
public record TransportContext(
    String notifier,
    Settings settings,
    Duration sendTimeout,
    ThreadFactory threads,
    Consumer<NotifierEvent> events,
    ProviderReports reports,
    @Nullable Endpoints endpoints,
    Predicate<String> onlyTo) {}
