package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Guarded;
import dev.chela.testing.rig.Hosts;
import java.net.URI;
import org.junit.jupiter.api.Test;

/**
 * Open streams are checked again with whoever vouches for them. It takes a minute, in real time.
 */
class RevocationIT extends Guarded {
  private static final URI AUDIENCE = URI.create("https://hr.example/mcp");

  private RawHttp open(Authenticator authenticator, String token) {
    URI uri = Hosts.jetty(closing(McpEndpoint.of(office().authenticate(authenticator).build())));
    initialize(uri, token);
    RawHttp stream = get(uri, token);
    assertThat(stream.event()).containsKey("id");
    return stream;
  }

  private RawHttp openIntrospected(Provider provider) {
    provider.overrides.put(
        "/introspect", "200 " + provider.claims("ada", AUDIENCE, "hr").with("active", true));
    return open(
        ResourceServer.builder(provider.issuer(), AUDIENCE).introspect("id", "pw").build(), "any");
  }

  @Test
  void onlyStreamsThatAreStillVouchedForStayOpen() throws Exception {
    Provider good = closing(new Provider());
    Provider revoking = closing(new Provider());
    Provider failing = closing(new Provider());
    Authenticator remembersNothing = header -> authenticate(header.strip());
    RawHttp kept = openIntrospected(good);
    RawHttp keptByKey = open(remembersNothing, token("key"));
    RawHttp revoked = openIntrospected(revoking);
    RawHttp revokedKey = open(remembersNothing, token("doomed"));
    RawHttp unchecked = openIntrospected(failing);

    revoking.overrides.put("/introspect", "200 {'active':false}");
    failing.overrides.put("/introspect", "503 down");
    tokens.remove("doomed");

    assertThat(revoked.rest()).isEmpty();
    assertThat(revokedKey.rest()).isEmpty();
    assertThat(unchecked.isSilent()).as("a short outage ends nothing").isTrue();
    assertThat(unchecked.rest()).isEmpty();
    assertThat(kept.isSilent()).isTrue();
    assertThat(keptByKey.isSilent()).isTrue();
    assertThat(good.requestsTo("/introspect")).hasSizeLessThan(6);
  }
}
