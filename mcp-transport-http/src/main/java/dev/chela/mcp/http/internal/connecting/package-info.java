/** The client's end: sends requests, and reads and resumes their replies. */
@NullMarked
package dev.chela.mcp.http.internal.connecting;

import org.jspecify.annotations.NullMarked;
