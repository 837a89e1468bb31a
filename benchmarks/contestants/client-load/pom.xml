<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chela</groupId>
    <artifactId>contestants</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>client-load</artifactId>
  <description>What each client under test is made to do.</description>
</project>
