<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.janusgraphcdc</groupId>
    <artifactId>janusgraph-cdc-servers</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>janusgraph-cdc-server-cassandra4</artifactId>
  <description>The classpath of Cassandra 4.1.</description>

  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>4.1.10</version>
    </dependency>
  </dependencies>
</project>
