<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>chela-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mcp-redis</artifactId>
  <description>Sessions, tasks and changes that several nodes share, on Redis or Valkey.</description>

  <properties>
    <module.name>dev.chela.mcp.redis</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.chela</groupId>
      <artifactId>mcp-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>redis.clients</groupId>
      <artifactId>jedis</artifactId>
      <version>8.0.2</version>
    </dependency>
  </dependencies>
</project>
