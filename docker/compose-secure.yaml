# A cluster of three with TLS and users. Run `mvn package` first, and then:
#
#   ./braid secure braid-secure
#   docker compose -f docker/compose-secure.yaml up
#
# Clients on the host use 127.0.0.1:7400, and containers node-0:7400, or with Kafka's protocol port 9092.
# The console is at https://127.0.0.1:7480. These variables are optional:
#
#   SECURE_DIR           the absolute path of the folder that `braid secure` wrote, if it is another
#   CLIENT_CERTIFICATES  true, for callers to need a certificate as well as a password
#   PUBLISH_ON           the host's address for the ports, instead of 127.0.0.1
#   PUBLIC_HOST          the name that clients are then told, which `braid secure --hosts` must have had
name: braid-secure

x-settings: &settings
  BRAID_COORDINATORS: 0@node-0:7400,1@node-1:7400,2@node-2:7400
  BRAID_BACKUPS: 3
  # Other containers come in on ports 7400 and 9092. The host comes in on these, and is told the published addresses.
  BRAID_EXTERNAL_LISTEN: 0.0.0.0:7410
  BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
  BRAID_AUTH_SECRET: file:/etc/braid/secure/cluster.secret
  BRAID_AUTH_ADMIN_PASSWORD: file:/etc/braid/secure/admin.password
  BRAID_TLS_CERTIFICATE: /etc/braid/secure/node.pem
  BRAID_TLS_KEY: /etc/braid/secure/node.key
  BRAID_TLS_AUTHORITY: /etc/braid/secure/ca.pem
  BRAID_TLS_CLIENT_CERTIFICATES: ${CLIENT_CERTIFICATES:-false}

x-node: &node
  image: braid:local
  pull_policy: never
  # The heap and the memory budgets follow from this.
  mem_limit: 1g
  stop_grace_period: 30s

# Each node gets only its own folder. A folder, unlike a single file, shows a certificate that has been replaced.
x-secrets: &secrets
  type: bind
  target: /etc/braid/secure
  read_only: true
  bind: {create_host_path: false}

services:
  node-0:
    <<: *node
    # This service builds the image for all.
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args: [BASE_IMAGE]
    environment:
      <<: *settings
      BRAID_NODE_ID: 0
      BRAID_ADVERTISE: node-0:7400
      BRAID_EXTERNAL_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:7400
      BRAID_KAFKA_EXTERNAL_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:9092
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:7400:7410
      - ${PUBLISH_ON:-127.0.0.1}:9092:9102
      - ${PUBLISH_ON:-127.0.0.1}:7480:7480
    volumes:
      - node-0:/var/lib/braid
      - <<: *secrets
        source: ${SECURE_DIR:-../braid-secure}/node-0

  node-1:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 1
      BRAID_ADVERTISE: node-1:7400
      BRAID_EXTERNAL_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:7401
      BRAID_KAFKA_EXTERNAL_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:9093
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:7401:7410
      - ${PUBLISH_ON:-127.0.0.1}:9093:9102
      - ${PUBLISH_ON:-127.0.0.1}:7481:7480
    volumes:
      - node-1:/var/lib/braid
      - <<: *secrets
        source: ${SECURE_DIR:-../braid-secure}/node-1

  node-2:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 2
      BRAID_ADVERTISE: node-2:7400
      BRAID_EXTERNAL_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:7402
      BRAID_KAFKA_EXTERNAL_ADVERTISE: ${PUBLIC_HOST:-127.0.0.1}:9094
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:7402:7410
      - ${PUBLISH_ON:-127.0.0.1}:9094:9102
      - ${PUBLISH_ON:-127.0.0.1}:7482:7480
    volumes:
      - node-2:/var/lib/braid
      - <<: *secrets
        source: ${SECURE_DIR:-../braid-secure}/node-2

volumes:
  node-0:
  node-1:
  node-2:
