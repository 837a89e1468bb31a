/** A client of an OpenClaw Gateway's WebSocket protocol. */
@NullMarked
package dev.chela.openclaw.gateway;

import org.jspecify.annotations.NullMarked;
