<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fieldforge</groupId>
    <artifactId>fieldforge-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>fieldforge-catalogue</artifactId>
  <description>The cases of selftest and the hot stage, and the workloads of bench.</description>

  <dependencies>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-formats</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-ethereum</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-groth16</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-plonk</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-reference</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
