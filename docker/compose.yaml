# A cluster of three for development, with no passwords, published on loopback only. Run `mvn package` first.
#
#   docker compose -f docker/compose.yaml [--profile monitoring] up
#
# Clients on the host use 127.0.0.1:7400, and containers node-0:7400, or with Kafka's protocol port 9092.
# The console is at http://127.0.0.1:7480.
name: braid

x-settings: &settings
  # Whoever reaches a node may read and delete everything. compose-secure.yaml has TLS and users.
  BRAID_AUTH_ALLOW_ANYONE: "true"
  BRAID_COORDINATORS: 0@node-0:7400,1@node-1:7400,2@node-2:7400
  BRAID_BACKUPS: 3
  # Other containers come in on port 7400. The host comes in on this one, and is told the published addresses.
  BRAID_EXTERNAL_LISTEN: 0.0.0.0:7410

x-node: &node
  image: braid:local
  pull_policy: never
  # The heap and the memory budgets follow from this.
  mem_limit: 1g
  stop_grace_period: 30s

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
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7400
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9092
    ports: ["127.0.0.1:7400:7410", "127.0.0.1:9092:9102", "127.0.0.1:7480:7480"]
    volumes: ["node-0:/var/lib/braid"]

  node-1:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 1
      BRAID_ADVERTISE: node-1:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7401
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9093
    ports: ["127.0.0.1:7401:7410", "127.0.0.1:9093:9102", "127.0.0.1:7481:7480"]
    volumes: ["node-1:/var/lib/braid"]

  node-2:
    <<: *node
    environment:
      <<: *settings
      BRAID_NODE_ID: 2
      BRAID_ADVERTISE: node-2:7400
      BRAID_EXTERNAL_ADVERTISE: 127.0.0.1:7402
      BRAID_KAFKA_EXTERNAL_LISTEN: 0.0.0.0:9102
      BRAID_KAFKA_EXTERNAL_ADVERTISE: 127.0.0.1:9094
    ports: ["127.0.0.1:7402:7410", "127.0.0.1:9094:9102", "127.0.0.1:7482:7480"]
    volumes: ["node-2:/var/lib/braid"]

  prometheus:
    extends: {file: monitoring/services.yaml, service: prometheus}
    profiles: [monitoring]
    volumes: ["./monitoring/targets.yaml:/etc/prometheus/targets.yaml:ro"]

  grafana:
    extends: {file: monitoring/services.yaml, service: grafana}
    profiles: [monitoring]

volumes:
  node-0:
  node-1:
  node-2:
