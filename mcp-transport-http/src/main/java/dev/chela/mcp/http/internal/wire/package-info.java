/** What the server and the client both need of HTTP and Jetty. */
@NullMarked
package dev.chela.mcp.http.internal.wire;

import org.jspecify.annotations.NullMarked;
