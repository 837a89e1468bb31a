<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of Jackson and Jetty would replace those of an importer. -->
  <groupId>dev.chela</groupId>
  <artifactId>chela-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>One version for all of Chela's libraries.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-protocol</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-schema</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-transport-stdio</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-transport-http</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-server-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-oauth</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-redis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-router</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>mcp-minilm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.chela</groupId>
        <artifactId>openclaw-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- "mvn spotless:apply" looks for the plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
