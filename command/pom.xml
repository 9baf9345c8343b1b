<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fieldforge</groupId>
    <artifactId>fieldforge-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>fieldforge-command</artifactId>
  <description>The options, streams and exit status that the plain command and Spark's share.</description>

  <dependencies>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-formats</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-circom</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>
</project>
