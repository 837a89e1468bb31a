<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>chela-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>contestants</artifactId>
  <description>The programs that the benchmarks compare.</description>

  <properties>
    <module.name>dev.chela.benchmarks.contestant</module.name>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>
  <packaging>pom</packaging>

  <modules>
    <module>client-load</module>
    <module>chela</module>
  </modules>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The peers bring large frameworks, so only the benchmarks and CI build them. -->
    <profile>
      <id>peers</id>
      <activation>
        <property>
          <name>env.CI</name>
        </property>
      </activation>
      <modules>
        <module>java-sdk</module>
        <module>quarkus</module>
        <module>spring-ai</module>
      </modules>
    </profile>
  </profiles>
</project>
