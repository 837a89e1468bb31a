package dev.chela.mcp.protocol;

/** A typed view of a JSON object. It stands for that object wherever a JSON value is expected. */
public interface JsonView {
  /** Returns the object as it is on the wire, with any fields that this view does not know. */
  JsonObject json();
}
