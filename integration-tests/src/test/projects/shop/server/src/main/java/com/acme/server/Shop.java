package com.acme.server;

import com.acme.model.Address;
import com.acme.model.Customer;
import com.acme.model.Line;
import com.acme.model.Receipt;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Tool;
import lombok.RequiredArgsConstructor;

@RequiredArgsConstructor
public class Shop {
  private final long centsEach;

  /**
   * Places an order.
   *
   * @param buyer who pays
   * @param destination where it goes
   * @param line what to send
   */
  @Tool
  public Receipt order(Customer buyer, Address destination, Line line) {
    return Receipt.builder()
        .summary(line.sku() + " for " + buyer.getName() + " in " + destination.getTown())
        .cents(centsEach * line.quantity())
        .build();
  }

  public static void main(String[] args) {
    McpServer.builder("shop", "1.0").add(new Shop(250)).build().run(args);
  }
}
