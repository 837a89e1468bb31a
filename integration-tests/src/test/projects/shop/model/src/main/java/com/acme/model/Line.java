package com.acme.model;

/**
 * One product of an order.
 *
 * @param sku the product's code
 * @param quantity how many
 */
public record Line(String sku, int quantity) {}
