package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tokens of different users never give one name. */
class CallerNamesTest extends Protected {
  private boolean introspects;

  private McpClient as(String identity) {
    JsonObject claims =
        provider
            .claims("", uri, "")
            .without("sub")
            .with("client_id", "app")
            .withAll(json(identity));
    // Written by hand, since our own writer would mend half a surrogate pair.
    String answer = claims.with("active", true).toString().replace("HALF", "\\ud800");
    provider.overrides.put("/introspect", "200 " + answer);
    String token = introspects ? UUID.randomUUID().toString() : provider.sign(claims);
    return closing(
        client(HttpTransport.to(uri).header("Authorization", "Bearer " + token)).connect());
  }

  private void serve(boolean introspects) throws IOException {
    this.introspects = introspects;
    serve("/mcp", by -> introspects ? by.introspect("server", "secret") : by, endpoint -> endpoint);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachIdentityHasItsOwnName(boolean introspects) throws IOException {
    serve(introspects);

    Map.of(
            "{'sub':1001}", "1001",
            "{'sub':123456789012345678901}", "123456789012345678901",
            "{'username':1001}", "username:1001",
            "{'username':'ada'}", "username:ada",
            "{'sub':'username:ada'}", "sub:username:ada",
            "{'sub':'sub:username:ada'}", "sub:sub:username:ada",
            "{'sub':'client_id:app'}", "sub:client_id:app",
            "{'sub':null}", "client_id:app",
            "{'sub':'sub:ada'}", "sub:ada",
            "{'sub':'f:realm:ada','email':'ada@example.com'}", "f:realm:ada")
        .forEach(
            (identity, name) ->
                assertThat(as(identity).callTool("who", Map.of()).text()).isEqualTo(name + " []"));
  }

  @Test
  void usersWithNumbersCannotReachEachOthersTasks() throws IOException {
    serve(false);
    String task = as("{'sub':1001}").startTool("later", Map.of()).id();

    assertThatThrownBy(as("{'sub':1002}").task(task)::await).hasMessageStartingWith("There is no");
    assertThatThrownBy(as("{'sub':1002}").task(task)::cancel).hasMessageStartingWith("There is no");
    assertThat(as("{'sub':1001}").task(task).await().text()).isEqualTo("done");
  }

  @Test
  void aUserWhoCannotBeNamedDoesNotPassForTheClient() throws IOException {
    serve(true);

    Map.of(
            "{'sub':{'id':1}}", "sub is neither text nor a whole number",
            "{'sub':['ada']}", "sub is neither text nor a whole number",
            "{'sub':1.5}", "sub is neither text nor a whole number",
            "{'sub':'adaHALF'}", "sub is neither text nor a whole number",
            "{'username':true}", "username is neither text nor a whole number",
            "{'user_name':'ada'}", "is a user's, as it has user_name, but has no sub or username",
            "{'email':'ada@example.com'}", "is a user's, as it has email")
        .forEach(
            (identity, fault) ->
                assertThat(failure(HttpStatusException.class, () -> as(identity)))
                    .contains("HTTP 401", fault));
  }
}
