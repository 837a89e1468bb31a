// Preloaded into a server that has no setting for its address, and would listen on all of them.
// It gets a free port on loopback instead, and says which.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  this.once('listening', () => {
    const { address, port } = this.address();
    console.error(`Listening at http://${address}:${port}`);
  });
  return listen.call(this, 0, '127.0.0.1', args.find((arg) => typeof arg === 'function'));
};
