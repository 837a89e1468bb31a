package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.testing.RawHttp;
import dev.chela.testing.rig.Guarded;
import dev.chela.testing.rig.Hosts;
import java.net.URI;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Open streams are checked again with whoever vouches for them. */
class RevocationTest extends Guarded {
  private static final URI AUDIENCE = URI.create("https://hr.example/mcp");

  private volatile Instant now = Instant.now();

  private RawHttp open(Authenticator authenticator, String token) {
    URI uri =
        Hosts.jetty(
            closing(McpEndpoint.of(office().authenticate(authenticator).clock(() -> now).build())));
    initialize(uri, token);
    RawHttp stream = get(uri, token);
    assertThat(stream.event()).containsKey("id");
    return stream;
  }

  private RawHttp openIntrospected(Provider provider) {
    provider.overrides.put(
        "/introspect", "200 " + provider.claims("ada", AUDIENCE, "hr").with("active", true));
    return open(
        ResourceServer.builder(provider.issuer(), AUDIENCE)
            .introspect("id", "pw")
            .clock(() -> now)
            .build(),
        "any");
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
    now = now.plusSeconds(31);

    assertThat(revoked.rest()).isEmpty();
    assertThat(revokedKey.rest()).isEmpty();
    assertThat(unchecked.isSilent()).as("a short outage ends nothing").isTrue();
    eventually(() -> assertThat(good.requestsTo("/introspect")).hasSize(2));
    assertThat(kept.isSilent()).isTrue();
    assertThat(keptByKey.isSilent()).isTrue();

    now = now.plusSeconds(30);

    assertThat(unchecked.rest()).isEmpty();
    assertThat(kept.isSilent()).isTrue();
    assertThat(keptByKey.isSilent()).isTrue();
    assertThat(good.requestsTo("/introspect")).hasSizeLessThan(6);
  }

  @Test
  void aTokenExpiresByTheClock() throws Exception {
    Provider provider = closing(new Provider());
    String token = provider.sign(provider.claims("ada", AUDIENCE, "hr"));
    Authenticator authenticator =
        ResourceServer.builder(provider.issuer(), AUDIENCE).clock(() -> now).build();
    RawHttp stream = open(authenticator, token);

    now = now.plusSeconds(3600);

    assertThat(stream.rest()).isEmpty();
    assertThatThrownBy(() -> authenticator.authenticate("Bearer " + token))
        .hasMessage("The token has expired");
  }
}
