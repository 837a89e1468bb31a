<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>chela-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>mcp-client</artifactId>
  <description>McpClient.</description>

  <properties>
    <module.name>dev.chela.mcp.client</module.name>
  </properties>

  <dependencies>
    <!-- The JVM opens jars in this order until it finds a class, so what start-up needs comes first. -->
    <dependency>
      <groupId>dev.chela</groupId>
      <artifactId>mcp-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.chela</groupId>
      <artifactId>mcp-transport-stdio</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.chela</groupId>
      <artifactId>mcp-schema</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- In a profile, so that -Dquick does not build what only the tests need. -->
    <profile>
      <id>tests</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.chela</groupId>
          <artifactId>test-support</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.chela</groupId>
          <artifactId>mcp-transport-http</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
