<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fieldforge</groupId>
    <artifactId>fieldforge-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>fieldforge-benchmarks</artifactId>
  <description>Times the Java back end beside native libraries, and draws the chart of the docs.</description>

  <dependencies>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-witness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
<artifactId>fieldforge-kzg</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>io.consensys.protocols</groupId>
      <artifactId>jc-kzg-4844</artifactId>
      <version>2.1.8</version>
    </dependency>
    <dependency>
      <groupId>io.github.crate-crypto</groupId>
      <artifactId>java-eth-kzg</artifactId>
      <version>0.10.0</version>
    </dependency>
    <dependency>
      <groupId>tech.pegasys</groupId>
      <artifactId>jblst</artifactId>
      <version>0.3.17</version>
    </dependency>
  </dependencies>
</project>
