package dev.chela.benchmarks.contest;

/** How requests are written in each of the two kinds of revision. */
enum Era {
  SESSION("2025-11-25"),
  STATELESS("2026-07-28");

  static final String INITIALIZED =
      "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}";
  private static final String CLIENT = "{\"name\":\"contest\",\"version\":\"1\"}";
  private static final String META =
      """
      "_meta":{"io.modelcontextprotocol/protocolVersion":"%s",\
      "io.modelcontextprotocol/clientInfo":%s,"io.modelcontextprotocol/clientCapabilities":{}}"""
          .formatted(STATELESS.revision, CLIENT);

  final String revision;

  Era(String revision) {
    this.revision = revision;
  }

  /** Returns the request that a client starts with. */
  String opening(int id) {
    return this == STATELESS
        ? request(id, "server/discover", "")
        : request(
            id,
            "initialize",
            "\"protocolVersion\":\""
                + revision
                + "\",\"capabilities\":{},\"clientInfo\":"
                + CLIENT);
  }

  /** Takes the members of the parameters, without their braces. */
  String request(int id, String method, String members) {
    String meta = this == SESSION ? "" : members.isEmpty() ? META : META + ",";
    return "{\"jsonrpc\":\"2.0\",\"id\":"
        + id
        + ",\"method\":\""
        + method
        + "\",\"params\":{"
        + meta
        + members
        + "}}";
  }
}
