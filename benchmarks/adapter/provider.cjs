// An OAuth provider on loopback, and the resource that it guards. It signs anyone in at once.
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');

/** Starts it, and gives the resource's URL. */
module.exports = async function provider() {
  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    const body = await text(request);
    const json = (value, status = 200) => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    switch (pathname) {
      case '/mcp':
        return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }).end();
      case '/resource':
        return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
      case '/.well-known/oauth-authorization-server':
        return json({ issuer: origin, authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`, response_types_supported: ['code'], code_challenge_methods_supported: ['S256'] });
      case '/register':
        return json({ ...JSON.parse(body), client_id: 'benchmark' }, 201);
      case '/authorize':
        return response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${new URLSearchParams({ code: 'granted', state: searchParams.get('state') })}` }).end();
      case '/token':
        return json({ access_token: 'benchmark', token_type: 'Bearer', expires_in: 3600 });
      default:
        return json({}, 404);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return `${origin}/mcp`;
};
