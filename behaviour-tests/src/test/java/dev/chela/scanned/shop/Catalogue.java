package dev.chela.scanned.shop;

import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.scanned.twice.Base;

/** Classes for a scan to find, and some for it to pass over. */
public final class Catalogue {
  static final Object ANONYMOUS = new Base() {};

  static final class Inheriting extends Base {}

  static final class Implementing implements Base.Greeter {}

  abstract static class Abstract {
    @Tool
    void never() {}
  }

  static final class Unrelated {
    static final int BROKEN = Integer.parseInt("initializing this class fails");
  }

  static final class OnlyAPrompt {
    @Prompt
    String sell() {
      return "Sell it";
    }
  }

  @Resource("shop://hours")
  String hours() {
    return "9 to 5";
  }
}
