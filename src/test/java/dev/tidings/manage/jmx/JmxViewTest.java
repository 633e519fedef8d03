package dev.tidings.manage.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidings.HistoryQuery;
import dev.tidings.Message;
import dev.tidings.Person;
import dev.tidings.Priority;
import dev.tidings.Telling;
import dev.tidings.config.Configuration;
import dev.tidings.config.LiveConfiguration;
import dev.tidings.config.TransportCatalog;
import dev.tidings.engine.Simulation;
import dev.tidings.engine.thread.Clock;
import dev.tidings.engine.thread.Scheduler;
import dev.tidings.runtime.Deployments;
import dev.tidings.runtime.NotifierRegistry;
import dev.tidings.runtime.PlainHost;
import dev.tidings.spi.Outcome;
import dev.tidings.store.crypt.TestKeys;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.MapBackedConfigSource;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.rmi.server.RMIClientSocketFactory;
import java.rmi.server.RMIServerSocketFactory;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeChangeNotification;
import javax.management.AttributeList;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.Notification;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.OpenMBeanAttributeInfo;
import javax.management.openmbean.TabularData;
import javax.management.remote.JMXAuthenticator;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXConnectorServer;
import javax.management.remote.JMXConnectorServerFactory;
import javax.management.remote.JMXPrincipal;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.RMIConnectorServer;
import javax.security.auth.Subject;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.eclipse.microprofile.config.Config;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JmxViewTest {
  @TempDir Path dataDir;
  private final MBeanServer server = MBeanServerFactory.newMBeanServer();
  private final List<Notification> heard = new CopyOnWriteArrayList<>();
  private final Simulation time = new Simulation();
  private Deployments apps;
  private NotifierRegistry registry;
  private ObjectName mail;
  private ObjectName all;

  @BeforeEach
  void start() throws JMException {
    apps = new Deployments(dataDir);
    registry = deploy("shop");
    mail = new ObjectName("dev.tidings:type=Notifier,app=shop,name=mail");
    all = new ObjectName("dev.tidings:type=Notifiers,app=shop");
    server.addNotificationListener(mail, (it, handback) -> heard.add(it), null, null);
  }

  @AfterEach
  void close() {
    apps.close();
  }

  @Test
  void everyAttributeHasItsOpenTypeAndADescriptionAndNoSecret() throws JMException {
    MBeanInfo info = server.getMBeanInfo(mail);

    for (MBeanAttributeInfo attribute : info.getAttributes()) {
      Object value = server.getAttribute(mail, attribute.getName());
      assertThat(((OpenMBeanAttributeInfo) attribute).isValue(value)).as("%s", attribute).isTrue();
      assertThat(attribute.getDescription()).isNotBlank();
      assertThat(value.toString()).doesNotContain("hunter2");
    }
    assertThat(info.getAttributes())
        .filteredOn(MBeanAttributeInfo::isWritable)
        .extracting(MBeanAttributeInfo::getName)
        .containsExactlyElementsOf(registry.running("mail").engine().tuning().values().keySet());
  }

  @Test
  void aChangeIsAppliedLoggedAnnouncedAndUndoneByReset() throws JMException {
    server.setAttribute(mail, new Attribute("DelayedSend", "1s; 2m"));
    invoke(mail, "set", "thread-count=4; MessageWindow=10");

    assertThat(server.getAttribute(mail, "DelayedSend")).isEqualTo("1, 120");
    assertThat(server.getAttribute(mail, "ThreadCount")).isEqualTo(4);
    time.advance(1000);
    assertThat(heard)
        .map(it -> (AttributeChangeNotification) it)
        .map(it -> it.getAttributeName() + " " + it.getOldValue() + ">" + it.getNewValue())
        .containsExactly(
            "DelayedSend 20, 60, 300>1, 120", "MessageWindow 50>10", "ThreadCount 1>4");
    assertThat(apps.log).anyMatch(line -> line.matches("(?=.*JMX).*ThreadCount\\D+1\\D+4.*"));

    invoke(mail, "reset");
    assertThat(server.getAttribute(mail, "ThreadCount")).isEqualTo(1);
  }

  @Test
  void aWrongValueChangesNothingAndComesBackAsAJdkException() throws JMException {
    assertRefused(
        () -> invoke(mail, "set", "MessageWindow=10; ThreadCount=0"),
        IllegalArgumentException.class,
        "1 to 64");
    assertRefused(
        () -> server.setAttribute(mail, new Attribute("MaxQueueSize", null)),
        IllegalArgumentException.class,
        "MaxQueueSize is empty");
    AttributeList wanted =
        new AttributeList(
            List.of(new Attribute("ThreadCount", 0), new Attribute("AutoTune", true)));

    assertThat(server.setAttributes(mail, wanted)).containsExactly(new Attribute("AutoTune", true));
    assertThat(server.getAttribute(mail, "MessageWindow")).isEqualTo(50);
  }

  @Test
  void theLastSentenceOfTheAdviceCanBePastedIntoSet() throws JMException {
    invoke(mail, "set", " Set ThreadCount=4, MaxQueueSize=230.\n");

    assertThat(server.getAttribute(mail, "ThreadCount")).isEqualTo(4);
    assertThat(server.getAttribute(mail, "MaxQueueSize")).isEqualTo(230);
  }

  @Test
  void aChangeOfAFixedSettingIsToldWhereItCanBeMade() throws JMException {
    invoke(all, "add", "spare", "Transport=inbox");
    ObjectName spare = new ObjectName("dev.tidings:type=Notifier,app=shop,name=spare");

    assertRefused(
        () -> invoke(mail, "set", "ThreadCount=4; api-key=other"),
        IllegalArgumentException.class,
        "ApiKey cannot change while the notifier runs; set notifier.mail.ApiKey in the");
    assertRefused(
        () -> invoke(spare, "set", "Delay=1"), IllegalArgumentException.class, "add it anew");
    assertRefused(
        () -> invoke(spare, "set", "Store=memory"),
        IllegalArgumentException.class,
        "set notifier.spare.Store");
    assertThat(server.getAttribute(mail, "ThreadCount")).isEqualTo(1);
  }

  @Test
  void anOverflowAndItsEndAreAnnounced() throws JMException {
    invoke(mail, "pause");
    server.setAttribute(mail, new Attribute("MaxQueueSize", 1));
    invoke(mail, "sendTest", "ann");

    assertRefused(() -> invoke(mail, "sendTest", "bob"), IllegalStateException.class, "no room");
    time.advance(1000);
    assertThat(types()).contains("tidings.queue.overflow");
    invoke(mail, "resume");

    time.advance(6000);
    assertThat(types()).contains("tidings.queue.recovered");
    assertThat(server.getAttribute(mail, "RejectedCount")).isEqualTo(1L);
    assertThat(server.getAttribute(mail, "DeliveredCount")).isEqualTo(1L);
  }

  @Test
  void deadLettersAreAnnouncedListedInspectedReplayedAndDiscarded() throws JMException {
    apps.gateway.answer = delivery -> Outcome.permanent("no such user");
    String first = registry.get("mail").send(Message.to("ann").text("one").build());
    String second = registry.get("mail").send(Message.to("bob").text("two").build());
    time.advance(1000);
    assertThat(heard).hasSize(2);
    apps.gateway.answer = delivery -> Outcome.delivered();

    assertThat(heard).map(Notification::getUserData).containsExactly(first, second);
    assertThat(((TabularData) invoke(mail, "listDeadLetters", "")).keySet())
        .isEqualTo(Set.of(List.of(first), List.of(second)));
    assertThat(((TabularData) invoke(mail, "listDeadLetters", first)).size()).isEqualTo(1);
    CompositeData letter = (CompositeData) invoke(mail, "inspectDeadLetter", " " + first);
    assertThat(letter.getAll(new String[] {"cause", "attempts", "recipients"}))
        .containsExactly("no such user", 1, 1);

    invoke(mail, "discardDeadLetter", first);
    assertRefused(
        () -> invoke(mail, "replayDeadLetter", first), IllegalArgumentException.class, first);
    assertThat(invoke(mail, "replayAllDeadLetters")).isEqualTo(1);
    time.advance(2000);
    assertThat(apps.gateway.texts()).isEqualTo(List.of("one", "two", "two"));
    assertThat(apps.log)
        .anyMatch(line -> line.endsWith(first + " discarded by JMX"))
        .anyMatch(line -> line.endsWith("1 dead letter replayed by JMX"));
  }

  @Test
  void aJobReplaysTheDeadLettersOfOneCause() throws JMException {
    apps.gateway.answer =
        delivery ->
            Outcome.permanent(delivery.message().text().equals("1") ? "no credit" : "no user");
    Stream.of("1", "1", "2")
        .forEach(text -> registry.get("mail").send(Message.to("ann").text(text).build()));
    time.advance(1000);
    assertThat(heard).hasSize(3);
    apps.gateway.answer = delivery -> Outcome.delivered();

    assertThat(column(invoke(mail, "listDeadLetterCauses"), "count"))
        .containsExactlyInAnyOrder(2, 1);
    assertThat(invoke(mail, "showJob")).isNull();
    assertRefused(
        () -> invoke(mail, "startDiscardJob", "String", "String", "String"),
        IllegalArgumentException.class,
        "* for every");
    assertRefused(
        () -> invoke(mail, "startReplayJob", "*", "today", ""),
        IllegalArgumentException.class,
        "since must be");
    invoke(mail, "startReplayJob", "CREDIT", "2020-01-01T00:00Z", "String");

    time.advance(2000);
    assertThat(((CompositeData) invoke(mail, "showJob")).get("state")).isEqualTo("finished");
    assertThat(invoke(mail, "stopJob")).isEqualTo(false);
    assertThat(column(invoke(mail, "listDeadLetters", ""), "cause")).containsExactly("no user");
  }

  @Test
  void messagesAreFoundCountedByPriorityAndCancelled() throws JMException {
    invoke(mail, "pause");
    String code =
        registry
            .get("mail")
            .send(Message.to("ann@example.org").text("1").priority(Priority.URGENT).build());
    String other =
        registry.get("mail").send(Message.to("bob@example.org").text("2").about("doc/7").build());
    time.advance(2000);
    assertThat(server.getAttribute(mail, "UrgentQueueSize")).isEqualTo(1);

    assertThat(column(invoke(all, "searchHistory", "Ann@example.org", ""), "id"))
        .containsExactly(code);
    assertThat(column(invoke(all, "searchHistory", "", other), "id")).containsExactly(code);
    assertThat(((CompositeData) invoke(mail, "cancel", code + " ")).get("cancelled")).isEqualTo(1);
    assertThat(((CompositeData) invoke(mail, "cancelAbout", "doc/7")).get("cancelled"))
        .isEqualTo(1);
    assertThat(column(invoke(all, "searchHistory", "doc/7", ""), "state"))
        .containsExactly("cancelled");
  }

  @Test
  @SuppressWarnings("BanJNDI") // The address is that of the test's own connector.
  void aDeedIsStoredUnderTheNameThatTheConnectorGives() throws Exception {
    JMXAuthenticator login =
        user -> new Subject(true, Set.of(new JMXPrincipal((String) user)), Set.of(), Set.of());
    RMIServerSocketFactory loopback =
        port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
    RMIClientSocketFactory toLoopback =
        (RMIClientSocketFactory & Serializable)
            (host, port) -> new Socket(InetAddress.getLoopbackAddress(), port);
    JMXConnectorServer connector =
        JMXConnectorServerFactory.newJMXConnectorServer(
            new JMXServiceURL("service:jmx:rmi://127.0.0.1"),
            Map.of(
                JMXConnectorServer.AUTHENTICATOR,
                login,
                RMIConnectorServer.RMI_SERVER_SOCKET_FACTORY_ATTRIBUTE,
                loopback,
                RMIConnectorServer.RMI_CLIENT_SOCKET_FACTORY_ATTRIBUTE,
                toLoopback),
            server);
    connector.start();
    try (JMXConnector client =
        JMXConnectorFactory.connect(
            connector.getAddress(), Map.of(JMXConnector.CREDENTIALS, "ada"))) {
      client.getMBeanServerConnection().setAttribute(mail, new Attribute("ThreadCount", 3));
    } finally {
      connector.stop();
    }
    invoke(mail, "pause");
    registry.close();
    deploy("shop");

    assertThat(column(invoke(all, "listAudit", ""), "actor")).containsExactly("JMX", "JMX as ada");
    assertThat(column(invoke(all, "listAudit", ""), "subject"))
        .containsExactly("", "ThreadCount 1 -> 3");
  }

  @Test
  void aNoticeIsListedReroutedPreviewedAndReset() throws Exception {
    Files.writeString(dataDir.resolve("signed.txt"), "Pay {{amount | number 2}}");
    registry.close();
    NotifierRegistry app =
        deploy(
            "shop",
            "tidings.TemplateDir=" + dataDir,
            "notifier.sms.Transport=inbox",
            "notice.signed.Route=mail",
            "notice.signed.Unsubscribe=https://example.org/off?token=hunter2");

    invoke(all, "setNotice", "signed", "Route=sms, mail after 1h; Priority=urgent");
    Object steps =
        invoke(
            all,
            "previewNotice",
            "signed",
            "mail=ann@example.org; locale=de; quiet=22:00-8:00; muted=sms",
            "amount=1234.5");

    assertThat(column(steps, "skipped")).containsExactly("muted", "");
    assertThat(column(steps, "text")).containsExactly("", "Pay 1.234,50");
    assertThat(server.getAttribute(all, "Notices"))
        .asString()
        .contains("sms, mail after 1h")
        .doesNotContain("hunter2");
    assertRefused(
        () -> invoke(all, "setNotice", "signed", "Route=fax"),
        IllegalArgumentException.class,
        "'fax' is no notifier");

    invoke(mail, "pause");
    String id =
        app.notices()
            .tell(
                Telling.of("signed", Map.of("amount", 1))
                    .to(Person.of("a").at("mail", "ann").build()))
            .id();
    assertThat(((CompositeData) invoke(all, "cancelNotice", id)).get("cancelled")).isEqualTo(1);
    invoke(all, "resetNotice", "signed");
    assertThat(server.getAttribute(all, "Notices")).asString().doesNotContain("after 1h");
    assertThat(invoke(all, "listAudit", ""))
        .asString()
        .contains("set-notice")
        .doesNotContain("hunter2");
    assertThat(column(server.getAttribute(all, "Encryption"), "plainRows")).containsExactly(true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRewriteAndAMigrationShowTheirProgress(boolean encrypts) throws Exception {
    NotifierRegistry old =
        apps.make(
            apps.stalledOnAnOldStore("old"),
            "tidings.AppName=old",
            "notifier.mail.Transport=gateway",
            "tidings.EncryptionKey="
                + (encrypts ? Base64.getEncoder().encodeToString(TestKeys.NEW) : ""));
    old.watch(new JmxView(server, old));
    old.start();
    old.history().search(HistoryQuery.all()); // It finds the old tables, as the first chore would.

    Object stores =
        server.getAttribute(new ObjectName("dev.tidings:type=Notifiers,app=old"), "Encryption");

    assertThat(column(stores, "rewritePercent")).singleElement().isEqualTo(encrypts ? 0 : null);
    assertThat(column(stores, "migrationPercent")).containsExactly(0);
  }

  @Test
  void aChangedSecretThatCannotBeUsedIsShown() throws Exception {
    Map<String, String> keys =
        new ConcurrentHashMap<>(
            Deployments.keys(
                "tidings.AppName=bank",
                "tidings.DataDir=" + dataDir,
                "notifier.hook.Transport=webhook",
                "notifier.hook.Url=http://127.0.0.1:1",
                "notifier.hook.Secret=whsec_AAECAwQFBgcICQoLDA0ODw=="));
    Config config =
        new SmallRyeConfigBuilder()
            .withSources(new MapBackedConfigSource("keys", keys, 100, false) {})
            .build();

    PlainHost host =
        new SteppedHost() {
          @Override
          public LiveConfiguration liveConfiguration() {
            return new LiveConfiguration(config, TransportCatalog.builtIn());
          }
        };
    ObjectName hook = new ObjectName("dev.tidings:type=Notifier,app=bank,name=hook");
    try (NotifierRegistry bank =
        new NotifierRegistry(Configuration.from(config), TransportCatalog.builtIn(), host)) {
      bank.watch(new JmxView(server, bank));
      bank.start();
      assertThat(server.getAttribute(hook, "CredentialProblem")).isEqualTo("");

      keys.put("notifier.hook.Secret", "tiny!");

      time.advance(10_000);
      assertThat(server.getAttribute(hook, "CredentialProblem"))
          .asString()
          .contains("Secret")
          .doesNotContain("tiny");
    }
  }

  @Test
  void anAddedNotifierHasAnMBeanUntilItIsRemoved() throws JMException {
    ObjectName spare = new ObjectName("dev.tidings:type=Notifier,app=shop,name=spare");

    invoke(all, "add", "spare", "Transport=inbox; ThreadCount=2");
    assertThat(server.getAttribute(spare, "ThreadCount")).isEqualTo(2);
    assertThat((String[]) server.getAttribute(all, "Names")).containsExactly("mail", "spare");

    invoke(all, "remove", "spare");
    assertThat(server.isRegistered(spare)).isFalse();
    assertThat(apps.log).anyMatch(line -> line.contains("reset by JMX for its removal"));
    assertRefused(() -> invoke(all, "remove", "spare"), IllegalArgumentException.class, "spare");
  }

  @Test
  void applicationsNeedNamesOfTheirOwnAndLeaveNoMBean() throws JMException {
    NotifierRegistry other = deploy("bank");
    ObjectName ours = new ObjectName("dev.tidings:*");

    assertThatThrownBy(() -> deploy("shop")).hasMessageContaining("tidings.AppName is 'shop'");
    assertThat(server.queryNames(ours, null)).hasSize(4);

    registry.close();
    other.close();
    assertThat(server.queryNames(ours, null)).isEmpty();
  }

  @Test
  void aHugeArgumentAndAMadeUpCursorAreRefused() {
    Class<?> type = IllegalArgumentException.class;

    assertRefused(() -> invoke(all, "searchHistory", "x".repeat(9 << 20), ""), type, "longer than");
    assertRefused(() -> invoke(all, "searchHistory", "", "2"), type, "after must");
    assertRefused(() -> invoke(all, "listAudit", "2"), type, "after must");
    assertRefused(() -> invoke(mail, "listDeadLetters", "2"), type, "after must");
  }

  private NotifierRegistry deploy(String app, String... more) {
    Stream<String> usual =
        Stream.of(
            "tidings.AppName=" + app,
            "notifier.mail.Transport=gateway",
            "notifier.mail.ApiKey=hunter2");
    NotifierRegistry made =
        apps.make(new SteppedHost(), Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
    made.watch(new JmxView(server, made));
    made.start();
    time.settle();
    return made;
  }

  private Object invoke(ObjectName name, String operation, String... arguments) throws JMException {
    String[] signature = new String[arguments.length];
    Arrays.fill(signature, String.class.getName());
    return server.invoke(name, operation, arguments, signature);
  }

  private static List<Object> column(Object table, String name) {
    return ((TabularData) table)
        .values().stream().map(row -> ((CompositeData) row).get(name)).toList();
  }

  private List<String> types() {
    return heard.stream().map(Notification::getType).toList();
  }

  private static void assertRefused(ThrowingCallable call, Class<?> type, String text) {
    assertThatThrownBy(call)
        .cause()
        .isExactlyInstanceOf(type)
        .hasNoCause()
        .hasMessageContaining(text);
  }

  private class SteppedHost extends PlainHost {
    @Override
    public Clock clock() {
      return time;
    }

    @Override
    public Scheduler scheduler(Scheduler onThreads) {
      return time;
    }
  }
}
