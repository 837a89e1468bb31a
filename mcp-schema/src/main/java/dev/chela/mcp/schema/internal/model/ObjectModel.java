package dev.chela.mcp.schema.internal.model;

/** A type whose values are JSON objects. */
public abstract class ObjectModel extends Model {
  @Override
  public String expected() {
    return "an object";
  }

  @Override
  public boolean isStructured() {
    return true;
  }
}
