/**
 * OpenTelemetry spans and metrics, from the interceptors of {@link
 * dev.chela.mcp.otel.McpTelemetry}.
 */
@NullMarked
package dev.chela.mcp.otel;

import org.jspecify.annotations.NullMarked;
