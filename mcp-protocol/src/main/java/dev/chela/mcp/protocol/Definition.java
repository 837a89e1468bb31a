package dev.chela.mcp.protocol;

/** Something that a server lists: a tool, a resource, a resource template or a prompt. */
public interface Definition extends JsonView {
  /** Returns the name that programs use. */
  default String name() {
    return json().string("name", "");
  }

  /** Returns the name to show people, which is {@link #name} if there is no other. */
  default String title() {
    return json().string("title", json().object("annotations").string("title", name()));
  }

  /** Returns the description, or an empty string. */
  default String description() {
    return json().string("description", "");
  }
}
