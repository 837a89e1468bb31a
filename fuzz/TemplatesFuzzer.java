package dev.chela.mcp.server.internal.offerings;

import static dev.chela.fuzz.Input.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import dev.chela.fuzz.Input;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.schema.DeclarationException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a template expands to matches it, and no match loses text or leads out of a folder. */
public final class TemplatesFuzzer {
  private static final String[] WORDS = {
    "a://", "{a}", "{b}", "{+c}", "{#d}", "{/e}", "{/f*}", "{.g}", "{?h,i*}", "{&j}", "{k,l}", "\n",
    "/", "..", "%2e", "%2F", "%5C", "%00", "%C3%A9", "%FF", "%", "?h=", "&i=", "?v=1", "é", "😀"
  };
  private static final Pattern EXPRESSION = Pattern.compile("\\{([+#/.?&]?)([^}]*)}");

  public static void fuzzerTestOneInput(byte[] data) {
    String[] lines = new Input(data).text(2000, WORDS).split("\n", 2);
    String text = lines[lines.length - 1];
    UriTemplate template;
    try {
      template = new UriTemplate(lines[0]);
    } catch (DeclarationException e) {
      return;
    }
    try {
      JsonObject found = template.match(text);
      same("Normal is final", Uris.normal(text), Uris.normal(Uris.normal(text)));
      template.folded(true).accepts(Uris.folded(text));
      if (found != null) {
        same("Respelling keeps the values", found, template.match(template.respell(text)));
      }
      same("accepts agrees with match", found != null, template.accepts(text));
      for (String name : found == null ? List.<String>of() : found.keySet()) {
        for (Object value : items(found.get(name))) {
          boolean leaves = !Path.of("/a/b").resolve(ascii(value)).normalize().startsWith("/a/b");
          same("A way out is seen", true, !leaves || Uris.leavesFolder(value.toString()));
          boolean sent = text.contains("\uFFFD") || text.matches("(?is).*%EF%BF%BD.*");
          same("No text is lost", true, sent || !value.toString().contains("\uFFFD"));
        }
      }
    } catch (RpcException e) {
      same("Only a match is refused", true, template.accepts(text));
    }

    if (!lines[0].contains("%")) {
      // Adjacent variables can share their text in several ways, so the expansions are compared.
      String value = "x" + text.replaceAll("[.\0]", "");
      String uri = expand(lines[0], name -> value);
      JsonObject found = template.match(uri);
      same("An expansion matches", true, found != null);
      same("Round trip", true, decode(uri).equalsIgnoreCase(decode(expand(lines[0], found::get))));
    }
  }

  private static String expand(String template, Function<String, Object> values) {
    boolean[] inQuery = {false};
    return EXPRESSION
        .matcher(template)
        .replaceAll(
            expression -> {
              String operator = expression.group(1).replace("+", "");
              boolean named = operator.equals("?") || operator.equals("&");
              List<String> all = new ArrayList<>();
              for (String name : expression.group(2).replace("*", "").split(",", -1)) {
                for (Object value : items(values.apply(name))) {
                  all.add((named ? name + "=" : "") + encode(String.valueOf(value)));
                }
              }
              String lead = named && inQuery[0] ? "&" : operator;
              inQuery[0] |= named;
              String between = named ? "&" : operator.matches("[/.]") ? operator : ",";
              return Matcher.quoteReplacement(lead + String.join(between, all));
            });
  }

  private static String ascii(Object value) {
    return value.toString().replaceAll("[^ -~]", "x");
  }

  private static List<?> items(Object value) {
    return value instanceof List<?> list ? list : List.of(String.valueOf(value));
  }

  private static String encode(String value) {
    return HexFormat.of().withPrefix("%").formatHex(value.getBytes(UTF_8));
  }

  private static String decode(String uri) {
    return URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
  }
}
