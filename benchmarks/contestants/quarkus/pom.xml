<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>contestants</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>contestant-quarkus</artifactId>
  <description>The Quarkus MCP server.</description>

  <properties>
    <quarkus.version>3.33.2</quarkus.version>
    <quarkus.analytics.disabled>true</quarkus.analytics.disabled>
    <maven.compiler.parameters>true</maven.compiler.parameters>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-bom</artifactId>
        <version>${quarkus.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.quarkiverse.mcp</groupId>
      <artifactId>quarkus-mcp-server-http</artifactId>
      <version>1.13.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>io.quarkus</groupId>
            <artifactId>quarkus-maven-plugin</artifactId>
            <version>${quarkus.version}</version>
            <executions>
              <execution>
                <id>blocking</id>
                <goals>
                  <goal>build</goal>
                </goals>
                <configuration>
                  <systemProperties>
                    <tools.block>true</tools.block>
                    <quarkus.package.output-directory>blocking</quarkus.package.output-directory>
                  </systemProperties>
                </configuration>
              </execution>
              <execution>
                <id>non-blocking</id>
                <goals>
                  <goal>build</goal>
                </goals>
                <configuration>
                  <systemProperties>
                    <tools.block>false</tools.block>
                    <quarkus.package.output-directory>non-blocking</quarkus.package.output-directory>
                  </systemProperties>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
