// oidc-provider on loopback, where the user "alice" agrees to everything. It prints a line for each
// grant and revocation. Its arguments are the format and lifetime of access tokens, and the port of
// an MCP server, which it serves on its own origin as a reverse proxy would.
const { createServer, request: forward } = require('node:http');
const { generateKeyPairSync } = require('node:crypto');
const { default: Provider } = require('oidc-provider');

const server = createServer().listen(0, '127.0.0.1', () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider = new Provider(issuer, {
    jwks: { keys: [key] },
    scopes: ['openid', 'offline_access', 'read', 'write'],
    clients: [
      { client_id: 'notes', client_secret: 'secret', grant_types: [], response_types: [] },
      {
        client_id: 'desk',
        client_secret: 'desk-secret',
        application_type: 'native',
        redirect_uris: ['http://127.0.0.1/back'],
      },
    ],
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      revocation: { enabled: true },
      introspection: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({
          audience,
          scope: 'read write',
          accessTokenFormat: process.argv[2],
          accessTokenTTL: Number(process.argv[3]),
        }),
      },
    },
  });
  provider.on('grant.success', (ctx) => console.log(`granted ${ctx.oidc.params.grant_type}`));
  provider.on('grant.revoked', () => console.log('revoked'));

  const protocol = provider.callback();
  server.on('request', async (request, response) => {
    if (/^\/(mcp|\.well-known\/oauth-protected-resource)/.test(request.url)) {
      const { method, headers, url: path } = request;
      const target = { host: '127.0.0.1', port: process.argv[4], method, headers, path };
      return request.pipe(forward(target, (reply) => {
        reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      }));
    } else if (!request.url.startsWith('/interaction/')) {
      return protocol(request, response);
    }
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'alice', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    await provider.interactionFinished(request, response, {
      login: { accountId: 'alice' },
      consent: { grantId: await grant.save() },
    });
  });
  console.log(`Listening at ${issuer}`);
});
