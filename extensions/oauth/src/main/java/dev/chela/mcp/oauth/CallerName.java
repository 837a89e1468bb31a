package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;

/** Names a token's holder. Sessions and tasks belong to that name, so no two may share one. */
final class CallerName {
  /** A subject that reads like a name of another kind, or like such a subject once it is marked. */
  private static final Pattern LOOKALIKE = Pattern.compile("(?:sub:)*+(?:username|client_id):");

  /** Claims that show a user behind the client, but that are not safe to name that user by. */
  private static final List<String> OF_A_USER =
      List.of("user_name", "preferred_username", "user_id", "uid", "oid", "upn", "email");

  private CallerName() {}

  /**
   * Returns the name for a token's claims.
   *
   * @throws AccessException if they do not say whose it is
   */
  static String of(JsonObject claims) {
    String subject = text(claims, "sub");
    if (!subject.isEmpty()) {
      return LOOKALIKE.matcher(subject).lookingAt() ? "sub:" + subject : subject;
    }
    String user = text(claims, "username");
    if (!user.isEmpty()) {
      return "username:" + user;
    }
    for (String claim : OF_A_USER) {
      if (claims.get(claim) != null && !"".equals(claims.get(claim))) {
        throw AccessException.unauthenticated(
            "The token is a user's, as it has " + claim + ", but has no sub or username");
      }
    }
    String client = text(claims, "client_id");
    if (client.isEmpty()) {
      throw AccessException.unauthenticated("The token names no subject");
    }
    return "client_id:" + client;
  }

  private static String text(JsonObject claims, String claim) {
    Object value = claims.get(claim);
    if (value == null) {
      return "";
    } else if (value instanceof Integer || value instanceof Long || value instanceof BigInteger) {
      return value.toString();
    } else if (value instanceof String text && UTF_8.newEncoder().canEncode(text)) {
      // Half a surrogate pair would be stored as U+FFFD, which is someone else's name.
      return text;
    }
    throw AccessException.unauthenticated(
        "The token's " + claim + " is neither text nor a whole number");
  }
}
