<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.braid</groupId>
    <artifactId>braid-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>braid-node</artifactId>
  <description>Cores, settings, the assembly of roles, and the embedded cluster.</description>

  <dependencies>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-coordinator</artifactId>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-backup</artifactId>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-broker</artifactId>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-protocol</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-backup</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-coordinator</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
