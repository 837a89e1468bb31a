package dev.chela.conformance;

import dev.chela.testing.Cluster;
import dev.chela.testing.Program;
import java.net.URI;

/** The same scenarios, against two nodes that take requests in turn. */
class ClusterConformanceIT extends ServerConformanceIT {
  @Override
  URI serve(Program launcher) throws Exception {
    Cluster cluster = new Cluster(home, port -> launcher.with("" + port));
    server = cluster;
    return cluster.url();
  }
}
