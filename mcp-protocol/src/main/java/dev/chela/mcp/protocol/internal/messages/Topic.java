package dev.chela.mcp.protocol.internal.messages;

import dev.chela.mcp.protocol.Message;

/** A list whose changes a server announces. */
public enum Topic {
  TOOLS("tools"),
  PROMPTS("prompts"),
  RESOURCES("resources");

  private final String capability;

  Topic(String capability) {
    this.capability = capability;
  }

  /** Returns the server capability that the list belongs to. */
  public String capability() {
    return capability;
  }

  /** Returns the method of the notification. */
  public String notification() {
    return "notifications/" + capability + "/list_changed";
  }

  /** Returns the flag that asks for the notification in {@code subscriptions/listen}. */
  public String filter() {
    return capability + "ListChanged";
  }

  /** Returns whether a message says that a list or a resource has changed. */
  public static boolean isChange(Message message) {
    return message instanceof Message.Notification news
        && (news.method().endsWith("/list_changed") || news.method().endsWith("/updated"));
  }
}
