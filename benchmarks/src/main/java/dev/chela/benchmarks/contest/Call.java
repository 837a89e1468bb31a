package dev.chela.benchmarks.contest;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.function.Predicate;

/** One tool call, and the test that its result must pass. */
record Call(int id, String tool, String arguments, Predicate<JsonObject> isRight) {
  /** 1 MB, with escapes and characters outside ASCII. */
  private static final String TEXT =
      "The \"quick\" brown fox jumps over the lazy dog, and then café costs 3 €.\n".repeat(13_700);

  private static final String ECHO_ARGUMENTS = Json.write(JsonObject.of("text", TEXT));

  static Call add(int id) {
    return new Call(id, "add", "{\"a\":" + id + ",\"b\":7}", says(Integer.toString(id + 7)));
  }

  static Call order(int id) {
    int quantity = 1 + id % 100;
    return new Call(
        id,
        "order",
        "{\"order\":{\"id\":\"o-"
            + id
            + "\",\"customer\":{\"name\":\"A customer\",\"email\":\"customer@example.com\"},\"items\":["
            + "{\"sku\":\"A-100\",\"quantity\":"
            + quantity
            + ",\"price\":2.5},"
            + "{\"sku\":\"B-200\",\"quantity\":2,\"price\":10.25},"
            + "{\"sku\":\"C-300\",\"quantity\":3,\"price\":0.75}]}}",
        result -> {
          JsonObject receipt = result.object("structuredContent");
          return ("o-" + id).equals(receipt.get("id"))
              && receipt.get("total") instanceof Number total
              && total.doubleValue() == quantity * 2.5 + 22.75;
        });
  }

  static Call echo(int id) {
    return new Call(id, "echo", ECHO_ARGUMENTS, says(TEXT));
  }

  static Call sleep(int id) {
    return new Call(id, "sleep", "{\"ms\":100}", says("ok"));
  }

  String json(Era era) {
    return era.request(id, "tools/call", "\"name\":\"" + tool + "\",\"arguments\":" + arguments);
  }

  void check(JsonObject reply) {
    JsonObject result = reply.object("result");
    if (!Integer.valueOf(id).equals(reply.get("id"))
        || result.isTrue("isError")
        || !isRight.test(result)) {
      throw new Failure("wrong reply to " + tool + " " + id, reply);
    }
  }

  private static Predicate<JsonObject> says(String text) {
    return result ->
        !result.list("content").isEmpty()
            && result.list("content").get(0) instanceof JsonObject first
            && text.equals(first.get("text"));
  }
}
