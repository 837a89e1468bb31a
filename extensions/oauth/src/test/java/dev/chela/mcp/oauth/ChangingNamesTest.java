package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.TransportException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * A name that leads to this machine only after its URL was checked. The resolver is the test's own.
 * A name that it does not know counts as public, so no address but loopback is needed.
 */
class ChangingNamesTest {
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final AtomicBoolean hasChanged = new AtomicBoolean();
  private final String endpoint;

  ChangingNamesTest() throws IOException {
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    endpoint = "https://provider.test:" + listener.socket().getLocalPort();
  }

  @AfterEach
  void close() throws IOException {
    listener.close();
  }

  private ClientSettings settings() {
    return new ClientSettings(
        HttpTransport.to("https://server.test/mcp")
            .resolver(
                url -> {
                  if (hasChanged.get() && url.getHost().equals("provider.test")) {
                    return List.of(InetAddress.getLoopbackAddress());
                  }
                  throw new UnknownHostException();
                }));
  }

  @Test
  void theAddressThatWouldBeConnectedToIsChecked() throws IOException {
    ClientSettings settings = settings();
    URI checked = new UrlGuard(settings.transport, null).check(endpoint + "/token", "endpoint");
    hasChanged.set(true);

    assertThatThrownBy(() -> new Grants(settings).http.send(checked, Map.of(), "code=1"))
        .isInstanceOf(OAuthException.class)
        .hasMessage(
            "The host of \"%s\" is at a more private address than the server is. If you trust it, name it as the issuer",
            endpoint);
    listener.configureBlocking(false);
    assertThat(listener.accept()).isNull();
  }

  @Test
  void theNamedIssuerIsConnectedToAtTheResolversAddress() throws IOException {
    ClientSettings settings = settings();
    settings.issuer = URI.create(endpoint);
    hasChanged.set(true);

    CompletableFuture<?> sent =
        CompletableFuture.runAsync(
            () -> new Grants(settings).http.send(URI.create(endpoint), Map.of(), null));

    listener.accept().close();
    assertThatThrownBy(sent::join).hasCauseInstanceOf(TransportException.class);
  }
}
