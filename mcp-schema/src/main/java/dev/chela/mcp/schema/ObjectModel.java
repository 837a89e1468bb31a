package dev.chela.mcp.schema;

/** A type whose values are JSON objects. */
abstract class ObjectModel extends Model {
  @Override
  String expected() {
    return "an object";
  }

  @Override
  boolean isStructured() {
    return true;
  }
}
