<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>chela-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mcp-transport-stdio</artifactId>
  <description>MCP over standard input and output, at both ends.</description>

  <properties>
    <module.name>dev.chela.mcp.stdio</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.chela</groupId>
      <artifactId>mcp-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
