# Packs what `mvn package` built. From the project's root: docker build -f docker/Dockerfile -t braid:local .
# The base needs Java 17 or newer, glibc, bash, coreutils and sed.
ARG BASE_IMAGE=eclipse-temurin:25-jre
FROM ${BASE_IMAGE}

# The brackets make that source a pattern, which may match nothing, so that the next step can say what to do.
COPY docker/healthcheck docker/node.properties dis[t]/target/braid /opt/
RUN [ -x /opt/braid/bin/braid ] \
    || { echo "Error: Braid is not built. Run 'mvn -DskipTests package' first." >&2; exit 1; }
# A new volume takes the data folder's owner. Its group is root's, for platforms that pick a user id of their own.
RUN install -D -m 755 /opt/healthcheck /usr/local/bin/braid-healthcheck \
    && install -D -m 644 /opt/node.properties /etc/braid/node.properties \
    && rm /opt/healthcheck /opt/node.properties \
    && ln -s /opt/braid/bin/braid /usr/local/bin/braid \
    && install -d -o 10001 -g 0 -m 770 /var/lib/braid

USER 10001:0
WORKDIR /var/lib/braid
VOLUME /var/lib/braid
# Clients and nodes, HTTP, and Raft.
EXPOSE 7400 7480 7500 9092
HEALTHCHECK --interval=3s --timeout=3s --start-period=2m --retries=5 CMD ["braid-healthcheck"]

# The launcher becomes the JVM, so the SIGTERM of `docker stop` makes the node hand its logs over.
ENTRYPOINT ["/opt/braid/bin/braid"]
CMD ["node", "--config", "/etc/braid/node.properties"]
