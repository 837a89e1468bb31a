/**
 * OAuth at both ends: {@link dev.chela.mcp.oauth.OAuthClient} signs in, and {@link
 * dev.chela.mcp.oauth.ResourceServer} protects a server.
 */
@NullMarked
package dev.chela.mcp.oauth;

import org.jspecify.annotations.NullMarked;
