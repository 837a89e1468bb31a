package dev.chela.mcp.schema.internal.binding;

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
