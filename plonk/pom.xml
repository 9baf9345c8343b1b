<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fieldforge</groupId>
    <artifactId>fieldforge-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>fieldforge-plonk</artifactId>
  <description>A PLONK prover and verifier for the files of circom and snarkjs.</description>

  <properties>
    <internal>false</internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-circom</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fieldforge</groupId>
      <artifactId>fieldforge-kzg</artifactId>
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
