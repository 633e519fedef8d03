package dev.tidings.servers;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.net.URI;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.container.LifecycleException;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.container.spi.client.protocol.metadata.Servlet;
import org.jboss.arquillian.core.api.Instance;
import org.jboss.arquillian.core.api.InstanceProducer;
import org.jboss.arquillian.core.api.annotation.ApplicationScoped;
import org.jboss.arquillian.core.api.annotation.Inject;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.arquillian.test.spi.enricher.resource.ResourceProvider;
import org.jboss.shrinkwrap.api.Archive;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Server} that all Arquillian tests of a JVM deploy to. A test that runs as a client
 * gets it as an {@code @ArquillianResource Server} parameter.
 *
 * <p>Payara Micro's own adapter starts a new process for each deployment, which would hide whatever
 * a redeploy leaves behind.
 */
public final class SharedServer implements DeployableContainer<SharedServer.NoConfiguration> {
  /** With several JVMs, Arquillian starts and stops its container for each class. */
  private static @Nullable Server running;

  @Inject @ApplicationScoped private InstanceProducer<Server> server;

  @Override
  public Class<NoConfiguration> getConfigurationClass() {
    return NoConfiguration.class;
  }

  @Override
  public ProtocolDescription getDefaultProtocol() {
    return new ProtocolDescription("Servlet 5.0");
  }

  @Override
  public void start() throws LifecycleException {
    try {
      server.set(running());
    } catch (IOException e) {
      throw new LifecycleException("The server did not start", e);
    }
  }

  /** The server ends with the JVM. */
  @Override
  public void stop() {}

  @Override
  public ProtocolMetaData deploy(Archive<?> archive) throws DeploymentException {
    try {
      server.get().deploy(Wars.write(archive));
    } catch (IOException | DeploymentFailedException e) {
      throw new DeploymentException(archive.getName() + " did not deploy", e);
    }
    URI root = server.get().uri("/" + nameOf(archive));
    HTTPContext http = new HTTPContext(root.getHost(), root.getPort());
    return new ProtocolMetaData()
        .addContext(http.add(new Servlet("ArquillianServletRunnerEE9", root.getPath())));
  }

  @Override
  public void undeploy(Archive<?> archive) throws DeploymentException {
    try {
      server.get().undeploy(nameOf(archive));
    } catch (IOException e) {
      throw new DeploymentException(archive.getName() + " was not removed", e);
    }
  }

  private static synchronized Server running() throws IOException {
    if (running == null) {
      running = Server.plain().start("shared");
    }
    return running;
  }

  private static String nameOf(Archive<?> archive) {
    return Server.applicationName(archive.getName());
  }

  /** There is nothing to set in an {@code arquillian.xml}. */
  public static final class NoConfiguration implements ContainerConfiguration {
    @Override
    public void validate() {}
  }

  /** Hands the server to tests. */
  public static final class Provider implements ResourceProvider {
    @Inject private Instance<Server> server;

    @Override
    public boolean canProvide(Class<?> type) {
      return type == Server.class;
    }

    @Override
    public Object lookup(ArquillianResource resource, Annotation... qualifiers) {
      return server.get();
    }
  }

  /** Makes both known to Arquillian. */
  public static final class Extension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
      builder.service(DeployableContainer.class, SharedServer.class);
      builder.service(ResourceProvider.class, Provider.class);
    }
  }
}
