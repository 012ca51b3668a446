<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.braid</groupId>
    <artifactId>braid-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>braid-compat</artifactId>
  <description>Tests that hold Braid to Kafka's behaviour, and run Kafka's clients and tools against it.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <conformance.against>braid</conformance.against>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-node</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-node</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
      <version>${bouncycastle.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
                <include>programs/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-checkstyle-plugin</artifactId>
          <version>3.6.0</version>
          <configuration>
            <sourceDirectories>programs</sourceDirectories>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <conformance.against>${conformance.against}</conformance.against>
            <org.slf4j.simpleLogger.log.org.apache.kafka>off</org.slf4j.simpleLogger.log.org.apache.kafka>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The tests tagged "conformance" run against Braid in other builds, and here against Apache Kafka. -->
    <profile>
      <id>slow</id>
      <properties>
        <tests.tagged>slow | conformance</tests.tagged>
        <conformance.against>kafka</conformance.against>
      </properties>
    </profile>
  </profiles>
</project>
