<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fieldforge</groupId>
    <artifactId>fieldforge-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>fieldforge-examples</artifactId>
  <description>Short programs that the docs quote and the tests run.</description>

  <dependencies>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-plonk</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-witness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-stark</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-kzg</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-groth16</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
