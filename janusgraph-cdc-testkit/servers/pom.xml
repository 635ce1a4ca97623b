<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.janusgraphcdc</groupId>
    <artifactId>janusgraph-cdc-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>janusgraph-cdc-servers</artifactId>
  <packaging>pom</packaging>
  <description>One module per child JVM of the test kit, so that Maven resolves each classpath on its own.</description>

  <modules>
    <module>cassandra</module>
    <module>kafka</module>
    <module>debezium</module>
    <module>elasticsearch</module>
    <module>stock-janusgraph</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>write-classpath</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeTypes>pom</excludeTypes>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>wide</id>
      <modules>
        <module>cassandra4</module>
        <module>opensearch</module>
        <module>solr</module>
        <module>janusgraph-server</module>
      </modules>
    </profile>
    <profile>
      <id>containers</id>
      <modules>
        <module>elasticsearch8</module>
      </modules>
    </profile>
  </profiles>
</project>
