<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>chela-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mcp-protocol</artifactId>
  <description>JSON-RPC, the MCP types and revisions, and the interfaces that join the layers.</description>

  <properties>
    <module.name>dev.chela.mcp.protocol</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
  </dependencies>
</project>
