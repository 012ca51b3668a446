<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.braid</groupId>
    <artifactId>braid-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>braid-openmessaging</artifactId>
  <description>A driver for the OpenMessaging Benchmark framework.</description>

  <properties>
    <openmessaging.version>0.0.1-SNAPSHOT</openmessaging.version>
    <snakeyaml.version>2.5</snakeyaml.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>${snakeyaml.version}</version>
    </dependency>
    <dependency>
      <groupId>io.braid</groupId>
      <artifactId>braid-node</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- These two need no class path, so they check the adapter also where it cannot be compiled. -->
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-checkstyle-plugin</artifactId>
          <configuration>
            <sourceDirectories>
              <sourceDirectory>${project.basedir}/src/main/java</sourceDirectory>
              <sourceDirectory>${project.basedir}/src/adapter/java</sourceDirectory>
            </sourceDirectories>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Builds the adapter and its jar. The framework's API is not on Maven Central, so the user installs it. -->
    <profile>
      <id>openmessaging</id>
      <dependencies>
        <dependency>
          <groupId>io.openmessaging.benchmark</groupId>
          <artifactId>driver-api</artifactId>
          <version>${openmessaging.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compileSourceRoots>
                    <compileSourceRoot>${project.basedir}/src/main/java</compileSourceRoot>
                    <compileSourceRoot>${project.basedir}/src/adapter/java</compileSourceRoot>
                  </compileSourceRoots>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <!-- zstd-jni keeps its package, because its native functions are bound to that name. -->
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/braid-openmessaging-shaded.jar</outputFile>
                  <createDependencyReducedPom>false</createDependencyReducedPom>
                  <artifactSet>
                    <excludes>
                      <exclude>org.jspecify:*</exclude>
                    </excludes>
                  </artifactSet>
                  <filters>
                    <filter>
                      <artifact>*:*</artifact>
                      <excludes>
                        <exclude>module-info.class</exclude>
                        <exclude>META-INF/versions/**</exclude>
                        <exclude>META-INF/MANIFEST.MF</exclude>
                        <exclude>META-INF/INDEX.LIST</exclude>
                        <exclude>META-INF/io.netty.versions.properties</exclude>
                        <exclude>META-INF/maven/**</exclude>
                        <exclude>META-INF/native-image/**</exclude>
                        <exclude>META-INF/services/reactor.*</exclude>
                        <!-- These could not bind to moved classes. Without them, lz4-java uses its Java code. -->
                        <exclude>net/jpountz/util/*/*/*lz4-java.*</exclude>
                      </excludes>
                    </filter>
                  </filters>
                  <transformers>
                    <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                    <!-- Each of OnGres's jars has its notice under this name. -->
                    <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                      <resource>META-INF/LICENSE</resource>
                    </transformer>
                  </transformers>
                  <relocations>
                    <relocation>
                      <pattern>io.netty.</pattern>
                      <shadedPattern>io.braid.shaded.io.netty.</shadedPattern>
                    </relocation>
                    <!-- Netty puts its classes' new prefix in front of the name of its native library. -->
                    <relocation>
                      <pattern>META-INF/native/libnetty</pattern>
                      <shadedPattern>META-INF/native/libio_braid_shaded_netty</shadedPattern>
                      <rawString>true</rawString>
                    </relocation>
                    <relocation>
                      <pattern>com.ongres.</pattern>
                      <shadedPattern>io.braid.shaded.com.ongres.</shadedPattern>
                    </relocation>
                    <relocation>
                      <pattern>net.jpountz.</pattern>
                      <shadedPattern>io.braid.shaded.net.jpountz.</shadedPattern>
                    </relocation>
                    <relocation>
                      <pattern>org.yaml.</pattern>
                      <shadedPattern>io.braid.shaded.org.yaml.</shadedPattern>
                    </relocation>
                  </relocations>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
