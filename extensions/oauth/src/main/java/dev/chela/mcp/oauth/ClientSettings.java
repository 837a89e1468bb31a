package dev.chela.mcp.oauth;

import dev.chela.mcp.http.HttpTransport;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an {@link OAuthClient}'s builder has been told. A client works from a copy. */
final class ClientSettings implements Cloneable {
  final HttpTransport transport;
  TokenStore store = TokenStore.inMemory();
  String account = "";
  String clientName = "Chela";
  @Nullable ClientIdentity client;
  boolean withoutUser;
  @Nullable URI metadataDocument;
  @Nullable URI issuer;
  @Nullable URI redirect;
  List<String> scopes = List.of();
  @Nullable Consumer<URI> browser;
  String advice = "Call startSignIn(), or give the client an onSignIn handler.";

  ClientSettings(HttpTransport transport) {
    this.transport = transport;
  }

  ClientSettings copy() {
    try {
      return (ClientSettings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
