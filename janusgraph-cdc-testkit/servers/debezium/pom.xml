<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.janusgraphcdc</groupId>
    <artifactId>janusgraph-cdc-servers</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>janusgraph-cdc-server-debezium</artifactId>
  <description>The classpath of Debezium's Cassandra connector, and a main class that keeps it on loopback.</description>

  <dependencyManagement>
    <dependencies>
      <!-- With mixed Jackson releases the JSON converter fails to load. -->
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.19.2</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- Confluent artifacts are only needed for Avro. -->
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-cassandra-5</artifactId>
      <version>${debezium.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.confluent</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
