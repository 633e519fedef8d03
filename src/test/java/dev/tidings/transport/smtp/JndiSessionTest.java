package dev.tidings.transport.smtp;

import static dev.tidings.transport.smtp.ScriptedServer.GREETING;
import static dev.tidings.transport.smtp.ScriptedServer.STALL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidings.LogLines;
import dev.tidings.Message;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.RunningNotifier;
import dev.tidings.spi.Outcome;
import dev.tidings.spi.TransportFactory;
import dev.tidings.transport.common.TransportRig;
import jakarta.mail.Authenticator;
import jakarta.mail.PasswordAuthentication;
import jakarta.mail.Session;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.naming.Context;
import javax.naming.NameNotFoundException;
import javax.naming.spi.InitialContextFactory;
import javax.net.SocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class JndiSessionTest extends SmtpFixture {
  private static final Map<String, String> BY_JNDI = Map.of("MailSession", "mail/main");
  private static volatile Object bound;

  private final Properties session = new Properties();
  private final AtomicLong nanos = new AtomicLong();

  /** A JNDI context that holds {@code mail/main} alone. */
  public static final class Names implements InitialContextFactory {
    @Override
    public Context getInitialContext(Hashtable<?, ?> environment) {
      return (Context)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Context.class},
              (context, method, arguments) -> {
                if (arguments[0].equals("mail/main")) {
                  return bound;
                }
                throw new NameNotFoundException();
              });
    }
  }

  @BeforeEach
  void bindSession() {
    session.put("mail.host", "127.0.0.1");
    session.put("mail.smtp.port", server.port());
    session.put("mail.from", "session@example.org");
    bind(session, "secret");
    System.setProperty(Context.INITIAL_CONTEXT_FACTORY, Names.class.getName());
  }

  @AfterEach
  void unbindSession() {
    System.clearProperty(Context.INITIAL_CONTEXT_FACTORY);
  }

  @Test
  void jndiSessionGivesServerLoginSenderAndTrustAndIsLeftUnchanged() throws Exception {
    secured("starttls", "127.0.0.1");
    session.put("mail.smtp.auth", "true");
    session.put("mail.smtp.starttls.enable", "true");
    session.put("mail.smtp.ssl.trust", "127.0.0.1");
    Map<Object, Object> before = Map.copyOf(session);

    assertThat(open(BY_JNDI, Duration.ofSeconds(60)).send(MAIL)).isEqualTo(Outcome.delivered());

    assertThat(server.commands())
        .containsSubsequence("STARTTLS", login("secret"), "MAIL FROM:<session@example.org>");
    assertThat(session).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "plain, " + GREETING + "," + STALL,
    "plain, DATA, 354 go on" + STALL,
    "smtps, " + GREETING + "," + STALL,
    "own sockets, " + GREETING + "," + STALL,
    "own sockets, DATA, 354 go on" + STALL
  })
  void sendTimeoutHoldsWithAJndiSession(String kind, String at, String reply) throws Exception {
    if (kind.equals("smtps")) {
      session.put("mail.transport.protocol", "smtps");
      session.put("mail.smtps.port", server.port());
    } else if (kind.equals("own sockets")) {
      session.put("mail.smtp.socketFactory", SocketFactory.getDefault());
    }
    server.on(at, reply);
    Message large = MAIL.toBuilder().attach("a.png", "image/png", new byte[9_000_000]).build();
    TransportRig rig = open(BY_JNDI, Duration.ofMillis(500));

    assertThat(receiverFailure(rig.send(large))).contains("SendTimeout");
  }

  /** Jakarta Mail then looks into the mail for texts to convert. */
  @Test
  void sessionThatAllowsEightBitsStillSendsTheWholeMail() throws Exception {
    session.put("mail.smtp.allow8bitmime", "true");
    TransportRig rig = open(BY_JNDI, Duration.ofSeconds(60));
    Message.Builder mail = MAIL.toBuilder().text("Best regards, Jürgen");

    assertThat(rig.send(mail.build())).isEqualTo(Outcome.delivered());
    assertThat(rig.send(mail.html("<p>Hi").build())).isEqualTo(Outcome.delivered());

    assertThat(server.received())
        .hasSize(2)
        .allSatisfy(got -> assertThat(got.data()).contains("J=C3=BCrgen"));
  }

  @Test
  void sessionThatIsNotThereFailsTheStart() {
    assertThatThrownBy(() -> open(Map.of("MailSession", "mail/other"), Duration.ofSeconds(1)))
        .hasMessage("notifier.test.MailSession is 'mail/other', which is not found in JNDI");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void loginNeverGoesInTheClear(boolean startTlsIfOffered) throws Exception {
    session.put("mail.smtp.auth", "true");
    if (startTlsIfOffered) {
      session.put("mail.smtp.starttls.enable", "true");
    }

    assertThat(receiverFailure(open(BY_JNDI, LONG).send(MAIL))).contains("STARTTLS");
    assertThat(server.commands()).singleElement().asString().startsWith("EHLO");
  }

  @ParameterizedTest
  @CsvSource({
    "starttls, mail.smtp.auth, true",
    "tls, mail.smtp.ssl.enable, true",
    "none, mail.smtp.starttls.enable, false"
  })
  void loginGoesOverTlsUnlessTheSessionTurnsItOff(String security, String name, String value)
      throws Exception {
    secured(security, "127.0.0.1");
    session.put("mail.smtp.auth", "true");
    session.put("mail.smtp.ssl.trust", "127.0.0.1");
    session.put(name, value);

    assertThat(open(BY_JNDI, LONG).send(MAIL)).isEqualTo(Outcome.delivered());
    assertThat(server.commands()).contains(login("secret"));
    assertThat(server.commands().contains("STARTTLS")).isEqualTo(security.equals("starttls"));
  }

  @Test
  void noMailGoesWithoutTheSessionsLogin() throws Exception {
    logInWithoutTls();
    server.on("EHLO", "250 hello");

    assertThat(receiverFailure(open(BY_JNDI, LONG).send(MAIL))).contains("offers no AUTH");
    assertThat(server.commands()).noneMatch(line -> line.startsWith("MAIL"));
  }

  @Test
  void loginWithNoPasswordFailsTheStart() {
    logInWithoutTls();
    bound = Session.getInstance(session);

    assertThatThrownBy(() -> open(BY_JNDI, LONG)).hasMessageContaining("no user and password");
  }

  @Test
  void changedPasswordIsUsedWithinTenSecondsAndAnUnchangedSessionKeepsItsConnection()
      throws Exception {
    logInWithoutTls();
    TransportRig rig = openOnOurClock();
    rig.send(MAIL);
    bind(session, "secret");
    sendTenSecondsLater(rig);
    assertThat(server.connections()).isEqualTo(1);

    bind(session, "second");
    sendTenSecondsLater(rig);

    assertThat(server.commands()).containsSubsequence(login("secret"), login("second"));
    assertThat(server.received()).hasSize(3);
    await().until(() -> server.openConnections() == 1);
  }

  @Test
  void brokenSessionKeepsTheOldOneAndIsLoggedOnce() throws Exception {
    TransportRig rig = openOnOurClock();
    try (LogLines log = new LogLines()) {
      bound = "no session";
      sendTenSecondsLater(rig);
      sendTenSecondsLater(rig);
      session.put("mail.from", "nobody");
      bind(session, "secret");
      sendTenSecondsLater(rig);
      assertThat(log.containing("the last good one stays"))
          .satisfiesExactly(
              line -> assertThat(line).contains("not a jakarta.mail.Session"),
              line -> assertThat(line).contains("from address"));
    }

    session.put("mail.from", "mended@example.org");
    sendTenSecondsLater(rig);
    assertThat(server.commands()).contains("MAIL FROM:<mended@example.org>");
  }

  @Test
  void changesUnderLoadLoseAndRepeatNothing() throws Exception {
    logInWithoutTls();
    TransportRig rig = openOnOurClock();
    List<String> addresses = IntStream.range(0, 200).mapToObj(i -> i + "@x.test").toList();
    List<Callable<Outcome>> sends = new ArrayList<>();
    for (String to : addresses) {
      sends.add(
          () -> {
            if (to.endsWith("0@x.test")) {
              bind(session, to);
              nanos.addAndGet(Duration.ofSeconds(10).toNanos());
            }
            return rig.send(mailTo(to));
          });
    }
    ExecutorService handlers = Executors.newFixedThreadPool(4);
    try {
      for (Future<Outcome> sent : handlers.invokeAll(sends)) {
        assertThat(sent.get()).isEqualTo(Outcome.delivered());
      }
    } finally {
      handlers.shutdown();
    }
    rig.close();

    assertThat(server.copies()).containsExactlyInAnyOrderElementsOf(addresses);
    await().until(() -> server.openConnections() == 0);
  }

  private TransportRig openOnOurClock() {
    TransportFactory factory =
        TransportRig.opening(
            new SmtpTransportFactory(),
            context -> new SmtpTransport(context, new JndiServer(context, nanos::get)));
    return keep(new TransportRig(factory, BY_JNDI));
  }

  private void sendTenSecondsLater(TransportRig rig) throws Exception {
    nanos.addAndGet(Duration.ofSeconds(10).toNanos());
    assertThat(rig.send(MAIL)).isEqualTo(Outcome.delivered());
  }

  private void logInWithoutTls() {
    session.put("mail.smtp.auth", "true");
    session.put("mail.smtp.starttls.enable", "false");
  }

  private static String login(String password) {
    return "AUTH PLAIN "
        + Base64.getEncoder().encodeToString(("bank\0bank\0" + password).getBytes(UTF_8));
  }

  private static void bind(Properties properties, String password) {
    bound =
        Session.getInstance(
            properties,
            new Authenticator() {
              @Override
              protected PasswordAuthentication getPasswordAuthentication() {
                return new PasswordAuthentication("bank", password);
              }
            });
  }

  @Test
  @Tag("slow")
  void brokenSessionIsShownUntilItIsMended() {
    try (Deployments deployments = new Deployments(folder)) {
      RunningNotifier mail =
          deployments
              .start(
                  "notifier.mail.Transport=smtp",
                  "notifier.mail.Store=memory",
                  "notifier.mail.MailSession=mail/main")
              .running("mail");
      Callable<Optional<String>> afterAMail =
          () -> {
            mail.sender().send(MAIL);
            return mail.rotationProblem();
          };

      bound = "no session";
      assertThat(await().atMost(LONG).until(afterAMail, Optional::isPresent))
          .hasValue(
              "notifier.mail.MailSession is 'mail/main', which is not a jakarta.mail.Session");
      bind(session, "secret");
      await().atMost(LONG).until(afterAMail, Optional::isEmpty);
    }
  }
}
